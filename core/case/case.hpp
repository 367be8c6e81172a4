// One call of an operator, complete: it means the same whatever generator made it.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <shapefuzz/call.hpp>

#include "core/tensor/tensor.hpp"
#include "support/base/names.hpp"

namespace shapefuzz {

using AttributeType = AttributeView::Type;

// The alternatives are in AttributeType's order.
using Attribute = std::variant<int64_t, double, Name, Buffer<int64_t>>;

inline AttributeType type_of(const Attribute& value) {
  return static_cast<AttributeType>(value.index());
}
const char* describe(AttributeType type);  // "a list of integers"
std::string to_text(const Attribute& value);
// It borrows the value.
AttributeView view_of(Name name, const Attribute& value);
// Throws Error if it cannot be read as that type.
AttributeView checked_as(const AttributeView& view, AttributeType wanted);

using Variants = NameMap<Attribute>;

struct Case {
  Name op;
  NameMap<Attribute> attrs;
  Buffer<std::optional<Tensor>> inputs;

  NameMap<int64_t> symbols;
  // Ways of making the call that must not change the answer: the two below, and the signature's.
  Variants variants;
  // The order of a CUDA kernel's blocks and threads.
  int64_t schedule = 0;

  // Calls to make first, in the same process, for a fault that needs them.
  std::vector<Case> earlier;
  // What someone says that the outputs are.
  std::vector<Tensor> outputs;

  bool has_input(std::size_t index) const { return index < inputs.size() && inputs[index]; }
  const Tensor& input(std::size_t index) const { return *inputs[index]; }
  Tensor& input(std::size_t index) { return *inputs[index]; }
  void set_input(std::size_t index, Tensor tensor);
  // The values of an integer input, or none if it is left out.
  Buffer<int64_t> integers(std::size_t index) const;

  bool has_attr(std::string_view name) const { return attrs.find(name) != nullptr; }
  int64_t attr(std::string_view name) const { return std::get<int64_t>(*attrs.find(name)); }
  double real_attr(std::string_view name) const { return std::get<double>(*attrs.find(name)); }
  Name text_attr(std::string_view name) const { return std::get<Name>(*attrs.find(name)); }
  const Buffer<int64_t>& list_attr(std::string_view name) const {
    return std::get<Buffer<int64_t>>(*attrs.find(name));
  }

  // 0 if it is absent, or a word.
  int64_t variant(std::string_view name) const;
  bool is_in_place(std::size_t output) const;
  int64_t input_elements() const;

  bool operator==(const Case&) const = default;
};

// 1: each tensor begins at a guard page, instead of ending at one.
inline constexpr Name guard_before_variant = "guard_before";
// A bit for each output that shares its memory with an input. The signature says which input.
inline constexpr Name in_place_variant = "in_place";
inline constexpr std::size_t max_aliased_outputs = 63;

}  // namespace shapefuzz
