#include "core/case/case.hpp"

#include "support/base/error.hpp"

namespace shapefuzz {

const char* describe(AttributeType type) {
  constexpr const char* descriptions[] = {"an integer", "a number", "a word", "a list of integers"};
  return descriptions[static_cast<int>(type)];
}

std::string to_text(const Attribute& value) {
  switch (type_of(value)) {
    case AttributeType::integer: return std::to_string(std::get<int64_t>(value));
    // ONNX stores a real attribute as an f32.
    case AttributeType::real:
      return shortest_text(DType::f32, round_to(DType::f32, std::get<double>(value)));
    case AttributeType::text: return std::get<Name>(value).str();
    case AttributeType::integers:
      return to_text(std::span<const int64_t>(std::get<Buffer<int64_t>>(value)));
  }
}

AttributeView view_of(Name name, const Attribute& value) {
  AttributeView view{.name = name.c_str(), .type = type_of(value)};
  if (const int64_t* integer = std::get_if<int64_t>(&value)) {
    view.integer = *integer;
    view.real = static_cast<double>(*integer);
  }
  if (const double* real = std::get_if<double>(&value)) view.real = *real;
  if (const Name* word = std::get_if<Name>(&value)) view.text = word->c_str();
  if (const auto* list = std::get_if<Buffer<int64_t>>(&value)) {
    view.integers = *list;
    view.integer = list->empty() ? 0 : list->front();
    view.real = static_cast<double>(view.integer);
  }
  return view;
}

AttributeView checked_as(const AttributeView& view, AttributeType wanted) {
  const bool is_one_integer = view.type == AttributeType::integer ||
                              (view.type == AttributeType::integers && view.integers.size() == 1);
  if (view.type == wanted || (is_one_integer && wanted <= AttributeType::real)) return view;
  constexpr const char* readers[] = {"attr", "attr<float>", "attr_text", "attr_list"};
  fail("'{}' is {}; read it with call.{}", view.name, describe(view.type),
       readers[static_cast<int>(view.type)]);
}

void Case::set_input(std::size_t index, Tensor tensor) {
  if (inputs.size() <= index) inputs.resize(index + 1);
  inputs[index] = std::move(tensor);
}

Buffer<int64_t> Case::integers(std::size_t index) const {
  return has_input(index) ? input(index).integers() : Buffer<int64_t>();
}

int64_t Case::variant(std::string_view name) const {
  const int64_t* value = std::get_if<int64_t>(variants.find(name));
  return value == nullptr ? 0 : *value;
}

bool Case::is_in_place(std::size_t output) const {
  return output < max_aliased_outputs && (variant(in_place_variant) >> output & 1) != 0;
}

void Case::set_output_layout(std::size_t output, const Layout& layout) {
  if (output_layouts.size() <= output) output_layouts.resize(output + 1);
  output_layouts[output] = layout;
  while (!output_layouts.empty() && output_layouts.back() == Layout()) output_layouts.pop_back();
}

int64_t Case::input_elements() const {
  int64_t elements = 0;
  for (const std::optional<Tensor>& tensor : inputs) elements += tensor ? tensor->size() : 0;
  return elements;
}

}  // namespace shapefuzz
