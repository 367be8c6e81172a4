// Looks up an operator's inputs and attributes, and checks those of a case against them.

#include "oracles/framework/operator.hpp"

#include <strings.h>

#include <map>

#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// This limits a variadic operator, well within the 64 inputs that a Draft can track.
constexpr std::size_t max_inputs = 32;

void check_attributes(const Operator& op, Case& c) {
  for (const AttributeDefinition& definition : op.attributes) {
    if (definition.required && !c.has_attr(definition.name))
      fail("{} needs the attribute '{}'", op.name.view(), definition.name.view());
  }
  for (const auto& [name, value] : NameMap<Attribute>(c.attrs)) {
    const AttributeDefinition* definition = op.find_attribute(name);
    if (const std::optional<int> input = op.find_parameter(name); input && definition == nullptr) {
      fail("'{}' is input {} of {}, not an attribute", name.view(), *input, op.name.view());
    }
    if (definition == nullptr) fail("{}", op.unknown_attribute(name));
    const std::optional<Attribute> converted = convert(value, definition->type);
    if (!converted) fail("the attribute '{}' must be {}", name.view(), describe(definition->type));
    const std::vector<std::string>& words = definition->words;
    if (!words.empty() && std::find(words.begin(), words.end(), to_text(value)) == words.end()) {
      fail("the attribute '{}' cannot be '{}'; {}", name.view(), to_text(value),
           suggest(to_text(value), words));
    }
    c.attrs.set(name, *converted);
  }
}

void check_inputs(const Operator& op, const Case& c) {
  const std::size_t most = op.is_variadic() ? max_inputs : op.inputs.size();
  if (c.inputs.size() > most)
    fail("{} takes at most {} inputs, not {}", op.name.view(), most, c.inputs.size());
  const std::size_t count = std::max(c.inputs.size(), op.inputs.size());
  std::map<TypeGroup, DType> group_types;
  for (std::size_t position = 0; position < count; ++position) {
    const InputDefinition& definition = op.input_at(position, count);
    if (!c.has_input(position)) {
      if (definition.optional) continue;
      fail("inputs[{}]: {} needs its input '{}'", position, op.name.view(), definition.name.view());
    }
    const DType dtype = c.input(position).dtype;
    if (!definition.dtypes.contains(dtype)) {
      fail("inputs[{}]: '{}' of {} cannot be {}; its types are {}", position,
           definition.name.view(), op.name.view(), name_of(dtype), join(definition.dtypes.names()));
    }
    const DType shared = group_types.emplace(definition.group, dtype).first->second;
    if (definition.group != TypeGroup::own && dtype != shared) {
      fail("inputs[{}]: '{}' of {} must be {}, like the inputs before it", position,
           definition.name.view(), op.name.view(), name_of(shared));
    }
  }
}

}  // namespace

const InputDefinition& Operator::input_at(std::size_t position, std::size_t count) const {
  for (std::size_t index = 0; index < position && count > inputs.size(); ++index) {
    if (inputs[index].variadic)
      return inputs[std::max<int64_t>(index,
                                      static_cast<int64_t>(inputs.size() + position - count))];
  }
  return inputs[position];
}

bool Operator::is_variadic() const {
  return std::any_of(inputs.begin(), inputs.end(),
                     [](const InputDefinition& input) { return input.variadic; });
}

const AttributeDefinition* Operator::find_attribute(std::string_view attribute) const {
  for (const AttributeDefinition& definition : attributes) {
    if (definition.name.view() == attribute) return &definition;
  }
  return nullptr;
}

std::string Operator::unknown_attribute(std::string_view attribute) const {
  std::vector<std::string> names;
  for (const InputDefinition& input : inputs) {
    if (input.parameter != Parameter::none) names.push_back(input.name.str());
  }
  for (const AttributeDefinition& definition : attributes) names.push_back(definition.name.str());
  return fmt::format("{} has no attribute '{}'; {}", name.view(), attribute,
                     suggest(attribute, names));
}

std::optional<int> Operator::find_parameter(std::string_view parameter) const {
  for (int position = 0; position < inputs.size(); ++position) {
    const InputDefinition& input = inputs[position];
    if (input.parameter != Parameter::none && input.name.view().size() == parameter.size() &&
        strncasecmp(input.name.c_str(), parameter.data(), parameter.size()) == 0) {
      return position;
    }
  }
  return std::nullopt;
}

std::optional<Tensor> Operator::parameter_tensor(const Case& c, std::size_t position,
                                                 const Attribute& value) const {
  const InputDefinition& definition = inputs[position];
  const DType dtype =
      definition.group == TypeGroup::first ? c.input(0).dtype : definition.dtypes[0];
  if (definition.parameter != Parameter::scalar) {
    const std::optional<Attribute> list = convert(value, AttributeType::integers);
    if (!list) return std::nullopt;
    return Tensor::list(std::get<Buffer<int64_t>>(*list), dtype);
  }
  if (const double* real = std::get_if<double>(&value); real != nullptr && is_float(dtype)) {
    Tensor scalar = Tensor::unset(dtype, {});
    scalar.set_real(0, *real);
    return scalar;
  }
  const std::optional<Attribute> integer = convert(value, AttributeType::integer);
  if (!integer || !range_of(dtype).contains(std::get<int64_t>(*integer))) return std::nullopt;
  return Tensor::scalar(std::get<int64_t>(*integer), dtype);
}

void Operator::fill_defaults(Case& c) const {
  for (const AttributeDefinition& definition : attributes) {
    if (definition.default_value && !c.has_attr(definition.name))
      c.attrs.set(definition.name, *definition.default_value);
  }
  while (!c.inputs.empty() && !c.inputs.back()) c.inputs.pop_back();
}

void Operator::check_form(Case& c) const {
  check_attributes(*this, c);
  fill_defaults(c);
  check_inputs(*this, c);
}

std::optional<Attribute> convert(const Attribute& value, AttributeType type) {
  if (type_of(value) == type) return value;
  if (const int64_t* integer = std::get_if<int64_t>(&value)) {
    if (type == AttributeType::real) return round_to(DType::f32, static_cast<double>(*integer));
    if (type == AttributeType::integers) return Buffer<int64_t>{*integer};
  }
  if (const Name* word = std::get_if<Name>(&value); word && type == AttributeType::integer) {
    if (const std::optional<DType> dtype = dtype_named(*word)) return onnx_number_of(*dtype);
  }
  const double* real = std::get_if<double>(&value);
  if (real != nullptr && type == AttributeType::integer && *real == std::trunc(*real) &&
      std::fabs(*real) < 0x1p24) {
    return static_cast<int64_t>(*real);
  }
  return std::nullopt;
}

}  // namespace shapefuzz
