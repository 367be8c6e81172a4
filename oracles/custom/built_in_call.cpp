#include "oracles/custom/built_in_call.hpp"

#include "oracles/custom/running_reference.hpp"
#include "oracles/framework/on_reals.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {
namespace {

// This many of a reference's numbers take 512 MiB, of the 4 GiB that a worker has.
constexpr int64_t max_reference_numbers = int64_t{1} << 24;

// Returns the type to give an operand as. The reference's own arithmetic says how floats round, so
// they all get one wide type. Others keep theirs, if the operator takes it.
DType type_for(DType own, const InputDefinition& definition, DType wide) {
  const DTypeSet allowed = definition.dtypes;
  if (!float_types.contains(own) && allowed.contains(own)) return own;
  if (!is_float(own) && (allowed & float_types).empty()) return allowed[0];
  return allowed.contains(wide) ? wide : allowed.contains(DType::f32) ? DType::f32 : own;
}

Tensor tensor_of(const Elements<const Real>& operand, DType dtype) {
  Tensor tensor = Tensor::unset(dtype, Shape::of({operand.shape().begin(), operand.shape().end()}));
  for (int64_t at = 0; at < tensor.size(); ++at) {
    const double value = operand[at].value();
    tensor.set_real(at, is_float(dtype) || std::fabs(value) < 0x1p62 ? value : 0);
  }
  return tensor;
}

Attribute attribute_of(const Setting& setting) {
  switch (setting.type) {
    case AttributeType::integer: return setting.integer;
    case AttributeType::real: return setting.real;
    case AttributeType::text: return Name::of(setting.text);
    case AttributeType::integers:
      return Buffer<int64_t>(setting.integers.begin(), setting.integers.end());
  }
}

// Makes a case of the operands' values, without their bounds. Those say what the shapes are, and
// which elements the indices name.
Case case_of(const Operator& op, std::span<const Elements<const Real>> operands,
             std::span<const Setting> settings, DType wide) {
  if (operands.empty() || operands[0].name() == nullptr) fail("it needs a first input");
  if (operands.size() > op.inputs.size() && !op.is_variadic())
    fail("it takes at most {} inputs", op.inputs.size());
  Case c{.op = op.name};
  const std::size_t count = std::max(operands.size(), op.inputs.size());
  std::array<bool, type_group_count> has_float{};
  for (std::size_t position = 0; position < operands.size(); ++position)
    has_float[static_cast<int>(op.input_at(position, count).group)] |=
        operands[position].name() != nullptr && float_types.contains(operands[position].dtype());
  for (std::size_t position = 0; position < operands.size(); ++position) {
    if (operands[position].name() == nullptr) continue;
    // An integer that is added to a float, say, is taken as a float too.
    const InputDefinition& definition = op.input_at(position, count);
    const bool joins_floats =
        definition.group != TypeGroup::own && has_float[static_cast<int>(definition.group)];
    const DType own = joins_floats ? wide : operands[position].dtype();
    c.set_input(position, tensor_of(operands[position], type_for(own, definition, wide)));
  }
  for (const Setting& setting : settings) {
    const std::optional<int> position = op.find_parameter(setting.name);
    if (!position || op.find_attribute(setting.name) != nullptr) {
      c.attrs.set(Name::of(setting.name), attribute_of(setting));
      continue;
    }
    std::optional<Tensor> tensor = op.parameter_tensor(c, *position, attribute_of(setting));
    if (!tensor) fail("{} does not suit '{}'", to_text(attribute_of(setting)), setting.name);
    c.set_input(*position, std::move(*tensor));
  }
  op.check_form(c);
  return c;
}

// Gives the operands their bounds back. An index or a parameter is used as an exact number, so if
// one is inexact, the whole case is in doubt.
Inputs<Real> inputs_of(const Operator& op, const Case& c,
                       std::span<const Elements<const Real>> operands) {
  Inputs<Real> in(c);
  for (int position = 0; position < operands.size(); ++position) {
    if (!c.has_input(position)) continue;
    Values<Real> numbers =
        compute_flat(c.input(position).shape, [&](int64_t at) { return operands[position][at]; });
    const DType dtype = c.input(position).dtype;
    const bool must_be_exact =
        !is_float(dtype) && (dtype == DType::boolean || op.domain_of(c, position).structure ||
                             op.input_at(position, c.inputs.size()).parameter != Parameter::none);
    for (const Real& number : numbers.numbers())
      reference_state.is_in_doubt |= must_be_exact && number.bound() > 0;
    in.replace(position, std::move(numbers));
  }
  return in;
}

}  // namespace

void check_reference_size(const Shape& shape, int64_t held) {
  if (!is_within_limits(shape) || held + shape.elements() > max_reference_numbers)
    throw LeavingReference{out_of_contract("the reference's tensors are too large")};
}

BuiltInResults call_built_in(std::string_view name, std::span<const Elements<const Real>> operands,
                             std::span<const Setting> settings, DType working_type,
                             const std::function<void(int64_t)>& before_work) {
  const Operator* op = find_operator(name);
  if (op == nullptr) fail("call.apply: {}", unknown_operator(name));
  Case c;
  try {
    c = case_of(*op, operands, settings, working_type == DType::f64 ? DType::f64 : DType::f32);
  } catch (const Error& error) {
    fail("call.apply(\"{}\"): {}", name, error.what());
  }
  Inferred inferred = op->infer(c);
  // The signature allowed these shapes, so a mismatch is a mistake in the reference.
  if (inferred.validity.is_invalid()) fail("call.apply(\"{}\"): {}", name, inferred.validity.why);
  if (!inferred.validity.is_defined()) throw LeavingReference{inferred.validity};
  for (const TensorType& output : inferred.outputs) check_reference_size(output.shape);
  if (before_work) before_work(work_of(*op, c, inferred.outputs));

  const ArithmeticScope scope(op->arithmetic ? op->arithmetic(c, arithmetic()) : arithmetic());
  // An operator's own reference is what checks the values of its indices.
  const auto is_integer = [](const auto& input) { return input && !is_float(input->dtype); };
  if (std::ranges::any_of(c.inputs, is_integer)) {
    Arithmetic with_range = arithmetic();
    with_range.lowest_integer = range_of(inferred.outputs[0].dtype).low;
    with_range.highest_integer = range_of(inferred.outputs[0].dtype).high;
    const ArithmeticScope integer_scope(with_range);
    const Expected expected = op->reference(c, inferred.outputs);
    if (!expected.validity.is_defined()) throw LeavingReference{expected.validity};
    reference_state.is_in_doubt |= expected.stores_may_race;
  }

  Outputs<Real> outputs = run_on_reals(*op, c, inputs_of(*op, c, operands), inferred.outputs);
  for (Values<Real>& output : outputs) {
    // A sum is charged for its roundings in the arithmetic in force, which may be about to end.
    output = op->arithmetic ? elementwise(after_several_steps, output) : output.copy();
  }
  return {std::move(inferred.outputs), std::move(outputs)};
}

}  // namespace shapefuzz
