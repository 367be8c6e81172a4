// Defines a case: one call of an operator, with all its attributes and input values. A case is
// self-contained, so it means the same whichever generator or file it came from.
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

// An attribute's value. The alternatives must stay in the order of AttributeType.
using Attribute = std::variant<int64_t, double, Name, Buffer<int64_t>>;

inline AttributeType type_of(const Attribute& value) {
  return static_cast<AttributeType>(value.index());
}
const char* describe(AttributeType type);  // "a list of integers"
std::string to_text(const Attribute& value);
// Returns the attribute in the form that a kernel reads. The view points into `value`.
AttributeView view_of(Name name, const Attribute& value);
// Returns the view if it can be read as the type `wanted`, and otherwise throws Error. An integer,
// or a list of one integer, can be read as either an integer or a real.
AttributeView checked_as(const AttributeView& view, AttributeType wanted);

using Variants = NameMap<Attribute>;

struct Case {
  Name op;
  NameMap<Attribute> attrs;
  // An optional input that is left out is empty.
  Buffer<std::optional<Tensor>> inputs;

  // How each output lies in memory. It is empty if they are all dense and aligned.
  Buffer<Layout> output_layouts;
  // The values of the signature's symbols, such as `rows` and `cols`.
  NameMap<int64_t> symbols;
  // Ways of making the call that must not change the answer: those that the signature declares, and
  // `guard_before_variant` and `in_place_variant`.
  Variants variants;
  // Selects the order in which the simulator runs a CUDA kernel's blocks and threads.
  int64_t schedule = 0;

  // Calls to make first, in the same process, for a fault that needs them.
  std::vector<Case> earlier;
  // The expected outputs, if a case file or an ONNX test folder gave them.
  std::vector<Tensor> outputs;

  bool has_input(std::size_t index) const { return index < inputs.size() && inputs[index]; }
  const Tensor& input(std::size_t index) const { return *inputs[index]; }
  Tensor& input(std::size_t index) { return *inputs[index]; }
  void set_input(std::size_t index, Tensor tensor);
  // Returns the values of an integer input, or an empty list if it is left out.
  Buffer<int64_t> integers(std::size_t index) const;

  bool has_attr(std::string_view name) const { return attrs.find(name) != nullptr; }
  // These four require that the attribute is present and has the type that they return.
  int64_t attr(std::string_view name) const { return std::get<int64_t>(*attrs.find(name)); }
  double real_attr(std::string_view name) const { return std::get<double>(*attrs.find(name)); }
  Name text_attr(std::string_view name) const { return std::get<Name>(*attrs.find(name)); }
  const Buffer<int64_t>& list_attr(std::string_view name) const {
    return std::get<Buffer<int64_t>>(*attrs.find(name));
  }

  // Returns an integer variant's value, or 0 if the variant is absent or its value is a word.
  int64_t variant(std::string_view name) const;
  bool is_in_place(std::size_t output) const;
  Layout output_layout(std::size_t output) const {
    return output < output_layouts.size() ? output_layouts[output] : Layout();
  }
  void set_output_layout(std::size_t output, const Layout& layout);
  int64_t input_elements() const;

  bool operator==(const Case&) const = default;
};

// If this variant is 1, each tensor begins at a guard page. Otherwise each ends at one.
inline constexpr Name guard_before_variant = "guard_before";
// This variant has a bit for each output that shares its memory with an input. The signature says
// which input.
inline constexpr Name in_place_variant = "in_place";
// This is the number of bits in a variant's value, without the sign bit.
inline constexpr std::size_t max_aliased_outputs = 63;

}  // namespace shapefuzz
