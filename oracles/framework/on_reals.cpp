#include "oracles/framework/on_reals.hpp"

namespace shapefuzz {
namespace {

// Labels count up from here. No attribute can equal one, since no f32 of this size has a fraction.
constexpr double first_label = 0x1p30 + 0.5;

// Runs an operator that only moves its floats. Its reference is given a label in place of each
// element, and so shows which element goes where.
Outputs<Real> move_by_labels(const Operator& op, Case c, const Inputs<Real>& in, OutputTypes out) {
  Buffer<Real> labelled;
  for (std::size_t input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || !is_float(c.input(input).dtype)) continue;
    Tensor& labels = c.input(input) = Tensor::unset(DType::f64, c.input(input).shape);
    for (int64_t at = 0; at < labels.size(); ++at) {
      labels.set_real(at, first_label + static_cast<double>(labelled.size()));
      labelled.push_back(in[input][at]);
    }
  }
  Buffer<TensorType> types(out.begin(), out.end());
  for (TensorType& type : types) type.dtype = DType::f64;

  Outputs<Real> outputs;
  for (const ExpectedTensor& moved : op.reference(c, types).outputs) {
    outputs.push_back(compute_flat(moved.exact.shape, [&](int64_t at) {
      const double value = moved.exact.real(at);
      const bool is_label = value >= first_label && value - std::floor(value) == 0.5;
      return is_label ? labelled[static_cast<int64_t>(value - first_label)] : stored(Real(value));
    }));
  }
  return outputs;
}

// Whether `in` holds exactly the case's own values.
bool is_exact(const Case& c, const Inputs<Real>& in) {
  for (std::size_t input = 0; input < c.inputs.size(); ++input) {
    for (int64_t at = 0; c.has_input(input) && at < in[input].size(); ++at) {
      if (in[input][at].bound() > 0 || in[input][at].value() != c.input(input).real(at))
        return false;
    }
  }
  return true;
}

// Runs an operator that gives only integers, such as ArgMax. Its reference takes exact values, so
// on any others the answer is undecided.
Outputs<Real> run_on_exact_values(const Operator& op, const Case& c, const Inputs<Real>& in,
                                  OutputTypes out) {
  const Expected expected = op.reference(c, out);
  const bool is_decided = is_exact(c, in) && !expected.also_allowed;
  Outputs<Real> outputs;
  for (const ExpectedTensor& output : expected.outputs) {
    outputs.push_back(compute_flat(output.exact.shape, [&](int64_t at) {
      const bool is_open = !output.ranges.empty() && output.ranges[at].low < output.ranges[at].high;
      return is_decided && !is_open ? Real::input(output.exact.real(at)) : Real::undecided();
    }));
  }
  return outputs;
}

}  // namespace

Outputs<Real> run_on_reals(const Operator& op, const Case& c, const Inputs<Real>& in,
                           OutputTypes out) {
  // Integers that have a formula of their own may round in other ways than Reals, as Div does.
  const bool has_integer_rules = !is_float(out[0].dtype) && op.formula && op.formula->on_integers;
  Outputs<Real> outputs;
  if (op.formula && !has_integer_rules) {
    outputs = op.formula->on_reals(c, in, out);
  } else if (is_float(out[0].dtype)) {
    SHAPEFUZZ_ASSERT(!op.computes_values);
    outputs = move_by_labels(op, c, in, out);
  } else {
    outputs = run_on_exact_values(op, c, in, out);
  }
  SHAPEFUZZ_ASSERT(outputs.size() == out.size());
  return outputs;
}

}  // namespace shapefuzz
