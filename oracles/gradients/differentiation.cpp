#include "oracles/gradients/differentiation.hpp"

#include "oracles/framework/on_reals.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {
namespace {

// Each rounding on the tape counts this many times. Backward formulas differ by a few steps, as
// when one multiplies by 1 / sigma^3 and another by 1 / sigma three times.
constexpr double roundings_per_step = 4;

// Between these sizes, the squares and cubes in a backward formula stay within f32's range.
constexpr double smallest_moderate = 0x1p-40;
constexpr double largest_moderate = 0x1p30;

// Returns the largest magnitude among the floats that the gradients depend on, and at least 1.
// Returns nothing if one is not moderate, since right kernels then differ in where they get NaN. A
// forward input may hold -inf, which is how models mask.
std::optional<double> largest_if_moderate(const BackwardPass& pass, const Case& c) {
  double largest = 1;
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const TensorSpec* spec = pass.specs()[position];
    if (spec == nullptr || !c.has_input(position) || !is_float(c.input(position).dtype) ||
        (spec->role != Role::given && spec->role != Role::output_gradient))
      continue;
    for (int64_t at = 0; at < c.input(position).size(); ++at) {
      const double value = c.input(position).real(at);
      if (value == 0 || (value == -INFINITY && spec->role == Role::given)) continue;
      if (!(std::fabs(value) >= smallest_moderate && std::fabs(value) <= largest_moderate))
        return std::nullopt;
      largest = std::max(largest, std::fabs(value));
    }
  }
  return largest;
}

bool are_surely_finite(const Values<Real>& values) {
  for (int64_t at = 0; at < values.size(); ++at) {
    if (!is_surely_finite(values[at])) return false;
  }
  return true;
}

// Estimates how often a kernel adds to one element of a gradient: once for each index of the
// longest dim, and once for each time that the gradient's size goes into the largest tensor's.
int64_t most_additions(const Case& c, const TensorType& gradient) {
  int64_t longest = 1;
  int64_t largest = 1;
  for (const std::optional<Tensor>& input : c.inputs) {
    if (!input || input->rank() == 0) continue;
    longest = std::max(longest, std::ranges::max(input->shape));
    largest = std::max(largest, input->size());
  }
  return longest + largest / std::max<int64_t>(gradient.shape.elements(), 1);
}

// Closes a sum whose terms a kernel may add to the accumulator one by one, where the tape has
// summed them first. Each addition rounds the whole. Sums of integers stay exact.
Real after_adding_in_steps(const Real& sum, int64_t additions) {
  if (sum.bound() == 0) return sum;
  return sum.with_bound(sum.bound() +
                        static_cast<double>(additions) * arithmetic().roundoff * sum.magnitude());
}

// Any step of a backward pass may round to the type of any of its tensors. What a step or a saved
// output loses by underflow may then be multiplied by the inputs.
Arithmetic for_the_sweep(Arithmetic allowed, const Case& c, double largest_input) {
  for (const std::optional<Tensor>& input : c.inputs) {
    if (!input || !float_types.contains(input->dtype)) continue;
    // A kernel that has declared narrow sums has that type as its arithmetic already.
    if (format_of(input->dtype).unit_roundoff > allowed.roundoff)
      allowed = also_rounding_to(allowed, input->dtype);
  }
  allowed.underflow =
      roundings_per_step * std::max({allowed.underflow, allowed.storage_underflow * largest_input,
                                     allowed.flush_below * largest_input * largest_input});
  return rounding_at_every_step(allowed);
}

}  // namespace

Arithmetic for_gradients(Arithmetic usual) {
  // With sums in f16 or bf16, the bounds are wide enough as they are.
  if (usual.roundoff <= format_of(DType::f32).unit_roundoff) usual.roundoff *= roundings_per_step;
  return usual;
}

void Differentiation::trace(std::size_t position, std::span<Real> numbers) {
  const TensorSpec* spec = pass_.specs()[position];
  if (spec == nullptr ||
      std::ranges::count(pass_.signature().outputs, spec->name, &TensorSpec::gradient_of) == 0)
    return;
  for (Real& number : numbers) number = tape_.variable(number);
  variables_[position].assign(numbers.begin(), numbers.end());
}

Values<Real> Differentiation::gradient_at(std::size_t output, const TensorType& type) const {
  const Signature& signature = pass_.signature();
  // A reference that never reads an input leaves it with no variables, and a gradient of 0.
  const Buffer<Real>& variables = variables_[pass_.input_behind(output)];
  const auto alias = std::ranges::find(signature.aliases, output, &AliasSpec::output);
  const bool accumulates = alias != signature.aliases.end() && alias->starts_with_input;
  const Values<Real> before = accumulates
                                  ? Values<Real>(case_.input(pass_.position_of(alias->input)))
                                  : Values<Real>(type.shape);
  const int64_t additions = most_additions(case_, type);
  return compute_flat(type.shape, [&](int64_t at) {
    const Real sum = before[at] + (variables.empty() ? Real() : tape_.gradient_of(variables[at]));
    const Real closed =
        accumulates ? after_adding_in_steps(sum, additions) : after_several_steps(sum);
    return undecided_if(!std::isfinite(sum.value()), closed);
  });
}

Expected Differentiation::gradients(std::span<const Values<Real>> forward_outputs,
                                    OutputTypes out) {
  const std::optional<double> largest = largest_if_moderate(pass_, case_);
  const std::size_t saved = pass_.signature().forward->outputs.size();
  reference_state.is_in_doubt |=
      !largest || !std::ranges::all_of(forward_outputs.first(saved), are_surely_finite);

  const ArithmeticScope scope(for_the_sweep(arithmetic(), case_, largest.value_or(1)));
  for (std::size_t position = pass_.forward_count(); position < case_.inputs.size(); ++position) {
    const TensorSpec& spec = *pass_.specs()[position];
    if (spec.role != Role::output_gradient || reference_state.is_in_doubt) continue;
    const Values<Real>& y = forward_outputs[pass_.output_index_of(spec.gradient_of)];
    const Values<Real> dy(case_.input(position));
    for (int64_t at = 0; at < y.size(); ++at) tape_.add_gradient(y[at], dy[at]);
  }
  tape_.sweep();

  Expected all;
  for (std::size_t output = 0; output < out.size(); ++output)
    all = std::move(all) +
          tabulate(out[output], gradient_at(pass_.first_gradient() + output, out[output]));
  return all;
}

Expected differentiate(const BackwardPass& pass, const Case& c, OutputTypes out) {
  const Case forward = pass.forward_case(c);
  const Declarations& declared = pass.signature().declarations;
  OracleResult answer = run_oracle(pass.forward(), forward, declared);
  if (!answer.validity().is_defined()) return answer.validity();

  const ArithmeticScope scope(
      for_gradients(arithmetic_for(pass.forward(), forward, answer.types, declared)));
  try {
    Differentiation differentiation(pass, c);
    Inputs<Real> in(forward);
    for (std::size_t position = 0; position < forward.inputs.size(); ++position) {
      if (!forward.has_input(position) || !is_float(forward.input(position).dtype)) continue;
      Values<Real> numbers = in[position].copy();
      differentiation.trace(position, numbers.numbers());
      in.replace(position, std::move(numbers));
    }
    Expected expected =
        differentiation.gradients(run_on_reals(pass.forward(), forward, in, answer.types),
                                  out.subspan(pass.first_gradient()));
    // If several updates may win one element, the gradient is that of an unknown forward pass.
    if (answer.expected.stores_may_race) expected = unspecified("an element is assigned twice");
    return pass.join(std::move(answer.expected), std::move(expected));
  } catch (const Tape::Full&) {
    return too_large_to_differentiate();
  }
}

}  // namespace shapefuzz
