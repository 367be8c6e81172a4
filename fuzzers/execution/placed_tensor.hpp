// A tensor as a kernel finds it: laid out in a guarded slot, and on the device if there is one.
#pragma once

#include <optional>
#include <string>

#include <shapefuzz/device.hpp>

#include "core/case.hpp"
#include "fuzzers/execution/guarded_slot.hpp"

namespace shapefuzz {

struct PlacementRules {
  Device* device = nullptr;
  bool against_lower_guard = false;
  std::size_t readable_after = 0;
};

class PlacedTensor {
 public:
  // Borrows `tensor` until the next placement.
  void place_input(Name name, const Tensor& tensor, const PlacementRules& rules,
                   bool is_also_output = false);
  void place_output(Name name, const TensorType& type, std::uint16_t poison,
                    const PlacementRules& rules);

  Name name() const { return name_; }
  const TensorView& view() const { return view_; }

  Tensor read() const;
  // What was written beside the tensor or, for an input, between its elements.
  std::optional<std::string> find_stray_write();
  // For an input: the position of the first element that differs from what was placed.
  std::optional<int64_t> find_change() const;

  bool surrounds(const void* address) const { return slot_.surrounds(address); }
  void describe_address(const void* address, std::span<char> text) const {
    slot_.describe_address(address, name_.c_str(), size_of(type_.dtype), text);
  }

 private:
  std::span<std::byte> reserve(Name name, const Tensor& declared, const PlacementRules& rules);
  void upload(bool initialized);

  GuardedSlot slot_;
  Name name_;
  const Tensor* input_ = nullptr;
  TensorType type_;
  Strides strides_;
  bool is_dense_ = true;
  Device* device_ = nullptr;
  DeviceBuffer buffer_;
  TensorView view_;
};

}  // namespace shapefuzz
