#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {

std::optional<Attribute> stated_value(const Operator& op, const Case& c, Name name) {
  if (const Attribute* value = c.attrs.find(name)) return *value;
  const std::optional<int> position = op.find_parameter(name);
  if (!position || !c.has_input(*position)) return std::nullopt;
  const Tensor& tensor = c.input(*position);
  if (op.inputs[*position].parameter != Parameter::scalar)
    return tensor.rank() == 1 ? tensor.whole_numbers() : std::nullopt;
  if (tensor.size() != 1) return std::nullopt;
  return is_float(tensor.dtype) ? Attribute(tensor.real(0)) : Attribute(tensor.integer(0));
}

const AttributeOption* matching_option(const Contract& contract, const Case& c,
                                       const AttributeSpec& spec, SymbolValues symbols) {
  const std::optional<Attribute> stated = stated_value(contract.op(), c, spec.name);
  if (!stated) return nullptr;
  const std::optional<int> position =
      c.has_attr(spec.name) ? std::nullopt : contract.op().find_parameter(spec.name);
  for (const AttributeOption& option : spec.options) {
    if (const RealRange* range = option.range()) {
      // A parameter has been rounded to its tensor's type, and so have the range's ends.
      const DType dtype = position ? c.input(*position).dtype : DType::f32;
      const double* real = std::get_if<double>(&*stated);
      const bool is_inside = real != nullptr && *real >= round_to(dtype, range->low) &&
                             *real <= round_to(dtype, range->high);
      return is_inside ? &option : nullptr;
    }
    const std::optional<Attribute> value = option.evaluate(symbols);
    if (!value) continue;
    if (convert(*value, type_of(*stated)) == stated) return &option;
    // A scalar has been rounded to its tensor's type.
    if (position && contract.op().parameter_tensor(c, *position, *value) == c.input(*position))
      return &option;
  }
  return nullptr;
}

bool apply_option(const Contract& contract, Case& c, const AttributeSpec& spec,
                  const AttributeOption& option, SymbolValues symbols) {
  const std::optional<Attribute> value = option.evaluate(symbols);
  return value && apply_value(contract, c, spec, *value);
}

bool apply_value(const Contract& contract, Case& c, const AttributeSpec& spec,
                 const Attribute& value) {
  if (const AttributeDefinition* definition = contract.op().find_attribute(spec.name)) {
    c.attrs.set(definition->name, *convert(value, definition->type));
    return true;
  }
  const std::optional<int> position = contract.op().find_parameter(spec.name);
  SHAPEFUZZ_ASSERT(position.has_value());
  std::optional<Tensor> tensor = contract.op().parameter_tensor(c, *position, value);
  if (tensor) c.set_input(*position, std::move(*tensor));
  return tensor.has_value();
}

}  // namespace shapefuzz
