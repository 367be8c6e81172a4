#include "oracles/contract/admission.hpp"

#include "oracles/contract/attribute_options.hpp"
#include "oracles/contract/variants.hpp"
#include "oracles/framework/implied_defaults.hpp"

namespace shapefuzz {
namespace {

using Violation = std::optional<std::string>;

void add_equations(const std::vector<Expression>& expressions, std::span<const int64_t> values,
                   std::vector<Condition>& equations) {
  for (std::size_t index = 0; index < std::min(expressions.size(), values.size()); ++index) {
    equations.push_back(
        {expressions[index], Comparison::equal, Expression::constant(values[index])});
  }
}

// Returns equations that tie the signature's expressions to the case's dims and attribute values,
// such as `2 * n == 6`.
std::vector<Condition> equations_of(const Contract& contract, const Case& c) {
  std::vector<Condition> equations;
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec != nullptr && spec->dims && c.has_input(position))
      add_equations(*spec->dims, c.input(position).shape, equations);
  }
  for (const AttributeSpec& spec : contract.signature().attributes) {
    const std::optional<Attribute> value = stated_value(contract.op(), c, spec.name);
    const std::optional<Attribute> list =
        value ? convert(*value, AttributeType::integers) : std::nullopt;
    if (spec.options.size() != 1 || !list) continue;
    const auto& option = spec.options.front().value;
    // Equations without a symbol are left out. check_attributes() reports a constant that differs,
    // and can name the attribute.
    std::vector<Condition> found;
    if (const auto* items = std::get_if<std::vector<Expression>>(&option))
      add_equations(*items, std::get<Buffer<int64_t>>(*list), found);
    if (const auto* item = std::get_if<Expression>(&option))
      add_equations({*item}, std::get<Buffer<int64_t>>(*list), found);
    for (const Condition& equation : found) {
      for (int symbol = 0; symbol < contract.signature().symbols.size(); ++symbol) {
        if (!equation.mentions(symbol)) continue;
        equations.push_back(equation);
        break;
      }
    }
  }
  return equations;
}

// Sets the case's symbols. The values that it already has are kept if they fit, and otherwise are
// solved for.
Violation bind_symbols(const Contract& contract, Case& c) {
  const std::vector<Condition> equations = equations_of(contract, c);
  Buffer<int64_t> values = contract.symbol_values(c);
  const auto holds = [&](const Condition& equation) { return equation.holds(values); };
  const bool are_stated =
      std::none_of(values.begin(), values.end(), [](int64_t value) { return value < 0; });
  if (!are_stated || !std::all_of(equations.begin(), equations.end(), holds) ||
      contract.symbols().broken_by(values) != nullptr) {
    const std::optional<Buffer<int64_t>> solved = contract.symbols().solve(equations);
    if (!solved) return "no values of the signature's symbols give its shapes";
    values = *solved;
  }
  if (const Condition* broken = contract.symbols().broken_by(values))
    return fmt::format("it breaks '{}'", broken->text);
  contract.set_symbols(c, values);
  return std::nullopt;
}

// Checks the number of inputs, and the dtype, rank and layout of each.
Violation check_structure(const Contract& contract, Case& c) {
  if (contract.op().is_variadic() && !contract.signature().every_input &&
      c.inputs.size() != contract.input_count()) {
    return fmt::format("it has {} inputs, not {}", c.inputs.size(), contract.input_count());
  }
  for (std::size_t position = 0; position < std::max(c.inputs.size(), contract.input_count());
       ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    const std::string_view name = contract.input_name(position, c.inputs.size());
    if (!c.has_input(position)) {
      if (spec != nullptr && !spec->optional && !contract.signature().every_input)
        return fmt::format("{} is left out", name);
      continue;
    }
    if (spec == nullptr) {
      if (contract.parameter_at(position) == nullptr)
        return fmt::format("the signature does not take {}", name);
      continue;
    }
    Tensor& tensor = c.input(position);
    if (!contract.dtypes_at(position, c.inputs.size()).contains(tensor.dtype))
      return fmt::format("{} is {}", name, name_of(tensor.dtype));
    if (contract.group_at(position, c.inputs.size()) == contract.group_at(0, c.inputs.size()) &&
        contract.group_at(0, c.inputs.size()) != TypeGroup::own && tensor.dtype != c.input(0).dtype)
      return fmt::format("{} does not have the type of the first input", name);
    if (spec->dims && spec->dims->size() != tensor.rank())
      return fmt::format("{} has rank {}", name, tensor.rank());
    if (const std::optional<const char*> wrong = spec->view.fit(tensor, tensor.layout))
      return fmt::format("{} {}", name, *wrong);
  }
  return std::nullopt;
}

// Checks the layouts of the outputs. One that runs in place has its input's, and none of its own.
Violation check_output_layouts(const Contract& contract, Case& c, OutputTypes outputs) {
  const Buffer<Layout> layouts = std::exchange(c.output_layouts, {});
  for (std::size_t index = 0;
       index < std::min(outputs.size(), contract.output_count(outputs.size())); ++index) {
    if (c.is_in_place(index)) continue;
    Layout layout = index < layouts.size() ? layouts[index] : Layout();
    if (const std::optional<const char*> wrong =
            contract.output_view(index).fit(outputs[index], layout))
      return fmt::format("{} {}", contract.output_name(index).view(), *wrong);
    c.set_output_layout(index, layout);
  }
  return std::nullopt;
}

Violation check_attributes(const Contract& contract, const Case& c, SymbolValues symbols) {
  for (const AttributeSpec& spec : contract.signature().attributes) {
    if (spec.options.empty() || matching_option(contract, c, spec, symbols) != nullptr) continue;
    const std::optional<Attribute> value = stated_value(contract.op(), c, spec.name);
    return fmt::format("{} is {}", spec.name.view(), value ? to_text(*value) : "left out");
  }
  for (const auto& [name, value] : c.attrs) {
    if (contract.attribute(name) != nullptr ||
        value == contract.op().find_attribute(name)->default_value)
      continue;
    return fmt::format("{} is {}", name.view(), to_text(value));
  }
  return std::nullopt;
}

// Rewrites an axis with the other sign if only that form is in the signature. For a matrix, axis 1
// and axis -1 mean the same.
void rewrite_axes(const Contract& contract, Case& c, SymbolValues symbols) {
  const int rank = c.input(0).rank();
  for (const AttributeDefinition& definition : contract.op().attributes) {
    if (!definition.is_axis || definition.type != AttributeType::integer ||
        !c.has_attr(definition.name))
      continue;
    const int64_t axis = c.attr(definition.name);
    if (!normalize_axis(axis, rank) || !check_attributes(contract, c, symbols)) continue;
    const bool was_valid = !contract.op().infer(c).validity.is_invalid();
    c.attrs.set(definition.name, axis < 0 ? axis + rank : axis - rank);
    const bool is_valid = !contract.op().infer(c).validity.is_invalid();
    if (!was_valid || !is_valid || check_attributes(contract, c, symbols))
      c.attrs.set(definition.name, axis);
  }
}

// Makes default attributes explicit where the signature lists values for them, and removes them
// where it does not mention them. A saved case may use either form.
void rewrite_default_attributes(const Contract& contract, Case& c) {
  for (const AttributeDefinition& definition : contract.op().attributes) {
    const std::optional<Attribute> implied = implied_default(c, definition.name);
    if (!implied) continue;
    const AttributeSpec* spec = contract.attribute(definition.name);
    const Attribute* stated = c.attrs.find(definition.name);
    if (spec != nullptr && !spec->options.empty() && stated == nullptr)
      c.attrs.set(definition.name, *implied);
    if (spec == nullptr && stated != nullptr && *stated == *implied) c.attrs.erase(definition.name);
  }
}

// Does the same for parameter inputs that have a default.
void rewrite_default_parameters(const Contract& contract, Case& c) {
  for (std::size_t position = 0; position < contract.op().inputs.size(); ++position) {
    const InputDefinition& definition = contract.op().inputs[position];
    const std::optional<Attribute> implied = implied_default(c, definition.name);
    if (!implied || contract.tensor_at(position) != nullptr) continue;
    std::optional<Tensor> tensor = contract.op().parameter_tensor(c, position, *implied);
    if (!tensor) continue;
    // Slice's lists must all have the same dtype as the first of them, which is input 1.
    if (definition.group == TypeGroup::second)
      tensor = Tensor::list(tensor->integers(), c.input(1).dtype);
    const AttributeSpec* spec = contract.parameter_at(position);
    if (!c.has_input(position)) {
      if (spec != nullptr && !spec->options.empty()) c.set_input(position, std::move(*tensor));
    } else if (spec == nullptr && c.input(position) == *tensor) {
      c.inputs[position].reset();
    }
  }
  while (!c.inputs.back()) c.inputs.pop_back();
}

void fit_to_operator(const Contract& contract, Case& c) {
  contract.op().check_form(c);
  if (contract.capabilities().has_own_reference) return;
  rewrite_default_attributes(contract, c);
  rewrite_default_parameters(contract, c);
}

}  // namespace

std::optional<std::string> find_violation(const Contract& contract, Case& c) {
  if (c.op != contract.op().name)
    return fmt::format("it is a case of {}, not of {}", c.op.view(), contract.op().name.view());
  for (Case& earlier : c.earlier) {
    if (Violation violation = find_violation(contract, earlier))
      return "in an earlier call, " + *violation;
  }
  if (Violation violation = check_structure(contract, c)) return violation;
  if (Violation violation = bind_symbols(contract, c)) return violation;

  const Buffer<int64_t> symbols = contract.symbol_values(c);
  rewrite_axes(contract, c, symbols);
  if (Violation violation = check_attributes(contract, c, symbols)) return violation;
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = contract.tensor_at(position);
    if (spec == nullptr || !c.has_input(position) || !spec->limits_values()) continue;
    if (!spec->limits(c.input(position).dtype, symbols).admits(c.input(position))) {
      return fmt::format("{} holds a value that the signature rules out",
                         contract.input_name(position, c.inputs.size()).view());
    }
  }

  const Buffer<TensorType> outputs = contract.op().infer(c).outputs;
  if (!contract.suits_outputs(outputs.size()))
    return fmt::format("it has {} output{}", outputs.size(), outputs.size() == 1 ? "" : "s");
  if (!contract.place_outputs(c, outputs,
                              [&](const Alias& alias) { return c.is_in_place(alias.output); }))
    return "the output cannot take the input's place";
  if (Violation violation = check_output_layouts(contract, c, outputs)) return violation;
  return find_variant_violation(contract, c);
}

std::optional<std::string> find_violation_in_saved(const Contract& contract, Case& c) {
  if (c.op != contract.op().name) return find_violation(contract, c);
  try {
    fit_to_operator(contract, c);
    for (Case& earlier : c.earlier) {
      if (earlier.op == c.op) fit_to_operator(contract, earlier);
    }
  } catch (const Error& error) {
    if (!contract.capabilities().has_own_reference) throw;
    return error.what();
  }
  c.outputs.clear();
  return find_violation(contract, c);
}

}  // namespace shapefuzz
