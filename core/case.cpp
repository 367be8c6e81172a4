#include "core/case.hpp"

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
    default: return to_text(std::span<const int64_t>(std::get<Buffer<int64_t>>(value)));
  }
}

void Case::set_input(std::size_t index, Tensor tensor) {
  if (inputs.size() <= index) inputs.resize(index + 1);
  inputs[index] = std::move(tensor);
}

Buffer<int64_t> Case::integers(std::size_t index) const {
  return has_input(index) ? input(index).integers() : Buffer<int64_t>();
}

int64_t Case::variant(std::string_view name) const {
  const int64_t* value = variants.find(name);
  return value == nullptr ? 0 : *value;
}

int64_t Case::input_elements() const {
  int64_t elements = 0;
  for (const std::optional<Tensor>& tensor : inputs) elements += tensor ? tensor->size() : 0;
  return elements;
}

}  // namespace shapefuzz
