// Lays out a tensor for a kernel in a guarded slot, and uploads it to the device if there is one.
#pragma once

#include <optional>
#include <string>

#include <shapefuzz/device.hpp>

#include "core/case/large.hpp"
#include "core/signature/view.hpp"
#include "fuzzers/execution/guarded_slot.hpp"
#include "fuzzers/execution/sparse_run.hpp"

namespace shapefuzz {

// How the end of a tensor meets the guard page.
enum class Fit : std::uint8_t {
  // As closely as its alignment allows.
  aligned,
  // Exactly, so that it is aligned only to its element.
  tight,
  // Misaligned in the same way, but a page short of the guard.
  loose,
};

struct PlacementRules {
  Device* device = nullptr;
  bool against_lower_guard = false;
  std::size_t readable_after = 0;
  Fit fit = Fit::aligned;
  // The canary around every tensor when the fit is loose.
  std::uint16_t loose_canary = 0;
  // Null unless the case is stretched.
  SparseRun* sparse = nullptr;
};

class PlacedTensor {
 public:
  enum class Use : std::uint8_t { read, written, both };

  // `number` must differ among the tensors of a call. It selects the tensor's canary.
  explicit PlacedTensor(std::size_t number) : number_(number) {}

  // Borrows `tensor` until the next placement.
  void place_input(Name name, const Tensor& tensor, const View& view, const PlacementRules& rules,
                   bool is_also_output = false);
  // `outline` gives the output's type and layout, and has no values.
  void place_output(Name name, const Tensor& outline, const View& view, std::uint16_t poison,
                    const PlacementRules& rules, bool is_scratch = false);
  // Places a tensor of a large call. `values` is the case's own tensor, which is borrowed, or for
  // an output its poison. `is_written_whole` is false for a table of which only a few rows change.
  void place_large(Name name, const Tensor& values, const LargeTensor& large, Use use,
                   const PlacementRules& rules, bool is_written_whole = true);
  // Lets the engine read the padding between rows again, once the kernel has returned.
  void release_padding() const;

  Name name() const { return name_; }
  const TensorView& view() const { return view_; }

  // Returns a dense copy of the tensor's current contents.
  Tensor read() const;
  std::span<std::byte> memory() const { return slot_.tensor(); }
  // Describes a write beside the tensor or, if it is strided, between its elements, if any.
  std::optional<std::string> find_stray_write();
  // Returns the position of the first element of an input that differs from what was placed.
  std::optional<int64_t> find_change() const;

  // Whether alignment leaves a gap of at least one element between the tensor and its upper guard.
  bool has_slack() const { return slot_.slack() >= size_of(type_.dtype); }
  // Returns how many bytes of that gap could go, since the signature promises no alignment.
  std::size_t closable_gap() const {
    const std::size_t element_size = size_of(type_.dtype);
    return is_aligned_as_promised_ || slot_.is_against_lower_guard()
               ? 0
               : slot_.slack() / element_size * element_size;
  }
  const GuardedSlot& slot() const { return slot_; }
  bool is_in_upper_guard(const void* address) const { return slot_.is_in_upper_guard(address); }
  bool surrounds(const void* address) const { return slot_.surrounds(address); }
  void describe_address(const void* address, std::span<char> text) const;

 private:
  std::span<std::byte> reserve(Name name, const Tensor& declared, const View& view, Use use,
                               const PlacementRules& rules);
  void write(const Tensor& values);
  void guard_padding(const View& view);
  void upload(const View& view, bool initialized);

  std::size_t number_;
  GuardedSlot slot_;
  Name name_;
  const Tensor* input_ = nullptr;
  TensorType type_;
  Strides strides_;
  bool is_dense_ = true;
  bool is_aligned_as_promised_ = false;
  bool has_gaps_ = false;
  bool guards_padding_ = false;
  Buffer<std::uint8_t> is_padding_;
  Device* device_ = nullptr;
  DeviceBuffer buffer_;
  TensorView view_;
};

}  // namespace shapefuzz
