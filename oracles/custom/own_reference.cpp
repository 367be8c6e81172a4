// Runs a reference that a user wrote with Real, and turns what it wrote into expected outputs. If
// the reference took a plain value from an inexact number, as for an index, it is run twice more,
// with each end of that number's bound. The outputs' bounds then cover all three runs.

#include "oracles/custom/own_reference.hpp"

#include "oracles/custom/own_operator.hpp"
#include "oracles/custom/regrouping.hpp"
#include "oracles/custom/running_reference.hpp"
#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {
namespace {

using Numbers = RunningReference::Numbers;

// What one run gave for each output. Those that were written as integers also have them exactly.
struct Run {
  std::vector<Buffer<Estimate>> estimates;
  std::vector<Buffer<int64_t>> integers;
};

// Widens each bound until it also admits what another run of the reference admits.
void widen_to_hold(Run& all, const Run& others) {
  for (std::size_t index = 0; index < all.estimates.size(); ++index) {
    for (std::size_t position = 0; position < all.estimates[index].size(); ++position) {
      auto& [value, bound] = all.estimates[index][position];
      const Estimate other = others.estimates[index][position];
      const bool is_same = value == other.value || (std::isnan(value) && std::isnan(other.value));
      const double apart = is_same ? 0 : std::fabs(value - other.value);
      bound = std::isnan(apart) ? Real::unbounded : std::max(bound, apart + other.bound);
    }
  }
}

Buffer<Estimate> estimates_of(const Numbers& numbers, DType dtype) {
  Buffer<Estimate> estimates;
  estimates.reserve(numbers.integers.size() + numbers.reals.size());
  for (const int64_t value : numbers.integers) estimates.push_back({static_cast<double>(value), 0});
  const double choosing = reference_state.has_chosen && is_float(dtype)
                              ? roundings_of_a_choice * arithmetic().roundoff
                              : 0;
  for (const Real& real : numbers.reals) {
    const double room = std::isfinite(real.magnitude()) ? choosing * real.magnitude() : 0;
    // A kernel may factor out an infinity whose terms cancel here. One that interpolates may skip
    // a neighbour that has no weight, or give an edge two weights of opposite signs.
    const bool is_open = (reference_state.has_infinite_term && std::isnan(real.value())) ||
                         (reference_state.has_taken_value && !std::isfinite(real.value()));
    estimates.push_back({real.value(), is_open ? Real::unbounded : real.final_bound() + room});
  }
  if (reference_state.is_in_doubt) {
    for (Estimate& estimate : estimates) estimate.bound = Real::unbounded;
  }
  return estimates;
}

Run results_of(RunningReference& call, OutputTypes types) {
  Run run;
  for (std::size_t index = 0; index < types.size(); ++index) {
    run.estimates.push_back(estimates_of(call.result(index), types[index].dtype));
    run.integers.push_back(call.result(index).integers);
  }
  return run;
}

// Calls `run_once`, and if it took a value, calls it again for each end of the bounds.
template <class RunOnce>
Run with_each_lean(const Case& c, OutputTypes types, const RunOnce& run_once) {
  reference_state = {.may_regroup = true,
                     .is_in_doubt = may_scale_an_empty_sum(c, narrowest_float(c, types))};
  Run first = run_once();
  for (const int lean : {-1, 1}) {
    if (!reference_state.has_taken_value) break;
    reference_state.lean = lean;
    try {
      widen_to_hold(first, run_once());
    } catch (const LeavingReference&) {
      throw LeavingReference{unspecified("rounding decides whether the reference takes the case")};
    }
  }
  return first;
}

// Integers that were written as such keep all their digits, which a double may not hold.
Expected integer_output(const TensorType& type, const Buffer<Estimate>& estimates,
                        const Buffer<int64_t>& integers) {
  const auto is_exact = [](Estimate estimate) { return estimate.bound == 0; };
  if (integers.empty() || !std::ranges::all_of(estimates, is_exact))
    return rounded_to_integers(type, estimates);
  const auto fits = [&](int64_t value) { return range_of(type.dtype).contains(value); };
  if (!std::ranges::all_of(integers, fits))
    return out_of_contract("an integer result does not fit its type");
  Tensor tensor = Tensor::unset(type.dtype, type.shape);
  fill_integers(tensor, [&](int64_t position) { return integers[position]; });
  return tensor;
}

// Flags the elements of a kernel's float output that are right although they differ from the
// estimates. With `nan_for_infinity`, NaN may stand for an infinity. A value beyond a small float's
// range may be saturated, since conversions differ in that.
ElementFlags other_right_answers(const Tensor& actual, const Buffer<Estimate>& estimates,
                                 bool nan_for_infinity) {
  ElementFlags allowed(actual.size(), 0);
  for (int64_t position = 0; position < std::ssize(estimates); ++position) {
    const double right = estimates[position].value;
    const double largest = format_of(actual.dtype).largest;
    allowed[position] =
        (nan_for_infinity && std::isinf(right) && std::isnan(actual.real(position))) ||
        (is_small_float(actual.dtype) && std::fabs(right) > largest &&
         actual.real(position) == std::copysign(largest, right));
  }
  return allowed;
}

Expected expected_from(Run run, const Case& c, OutputTypes types) {
  // A kernel may multiply each term by an infinite factor that they share, and a term of zero then
  // gives NaN.
  const bool nan_for_infinity = reference_state.has_infinite_term && may_share_factors(c);
  Expected all;
  // Filled for the outputs that have other right answers.
  std::vector<Buffer<Estimate>> open(types.size());
  for (std::size_t index = 0; index < types.size(); ++index) {
    const auto& [dtype, shape] = types[index];
    Buffer<Estimate>& estimates = run.estimates[index];
    if (!is_float(dtype)) {
      all = std::move(all) + integer_output(types[index], estimates, run.integers[index]);
      if (!all.validity.is_defined()) return all;
      continue;
    }
    const auto is_out_of_range = [&](Estimate x) {
      return std::fabs(x.value) > format_of(dtype).largest;
    };
    if (nan_for_infinity ||
        (is_small_float(dtype) && std::ranges::any_of(estimates, is_out_of_range)))
      open[index] = estimates;
    all.outputs.push_back({Tensor::declared(dtype, shape), std::move(estimates)});
  }
  if (std::ranges::all_of(open, &Buffer<Estimate>::empty)) return all;
  all.also_allowed = [open = std::move(open), nan_for_infinity](std::span<const Tensor> actual,
                                                                int index) {
    return other_right_answers(actual[index], open[index], nan_for_infinity);
  };
  return all;
}

Run run_and_differentiate(const Reference& reference, const BackwardPass& pass, const Case& c,
                          OutputTypes gradients) {
  const Case forward = pass.forward_case(c);
  const Buffer<TensorType> types = pass.infer_forward(c).outputs;
  Differentiation differentiation(pass, c);
  RunningReference call(*pass.signature().forward, forward, types, &differentiation);
  reference(call);
  Outputs<Real> outputs;
  for (std::size_t index = 0; index < types.size(); ++index)
    std::ranges::copy(call.result(index).reals,
                      outputs.emplace_back(types[index].shape).numbers().begin());
  Run run{.integers = std::vector<Buffer<int64_t>>(gradients.size())};
  for (ExpectedTensor& output : differentiation.gradients(outputs, gradients).outputs)
    run.estimates.push_back(std::move(output.estimates));
  return run;
}

}  // namespace

Expected run_reference(const Reference& reference, const Signature& signature, const Case& c,
                       OutputTypes outputs) {
  try {
    Run run = with_each_lean(c, outputs, [&] {
      RunningReference call(signature, c, outputs);
      reference(call);
      return results_of(call, outputs);
    });
    return expected_from(std::move(run), c, outputs);
  } catch (const LeavingReference& leaving) {
    return leaving.validity;
  }
}

Expected differentiate_reference(const Reference& reference, const BackwardPass& pass,
                                 const Case& c, OutputTypes outputs) {
  const OutputTypes gradients = outputs.subspan(pass.first_gradient());
  Expected forward = run_reference(reference, *pass.signature().forward, pass.forward_case(c),
                                   pass.infer_forward(c).outputs);
  if (!forward.validity.is_defined()) return forward.validity;
  Expected expected;
  try {
    Run run = with_each_lean(c, gradients,
                             [&] { return run_and_differentiate(reference, pass, c, gradients); });
    expected = expected_from(std::move(run), c, gradients);
  } catch (const LeavingReference& leaving) {
    expected = leaving.validity;
  } catch (const Tape::Full&) {
    return too_large_to_differentiate();
  }
  return pass.join(std::move(forward), std::move(expected));
}

Expected expect_properties(ReferenceFunction check, const Signature& signature, const Case& c,
                           OutputTypes outputs) {
  Expected expected;
  expected.check = [=, &signature, types = Buffer<TensorType>(outputs.begin(), outputs.end())](
                       std::span<const Tensor> actual) {
    reference_state = {.is_check = true};
    RunningReference call(signature, c, types);
    call.check(actual);
    CheckedProperties properties;
    try {
      check(call);
      properties = call.properties();
    } catch (BrokenProperty& broken) {
      properties.broken = std::move(broken.text);
    } catch (const LeavingReference&) {
      properties.undecided = 1;
    }
    reference_state = {};
    return properties;
  };
  return expected;
}

}  // namespace shapefuzz
