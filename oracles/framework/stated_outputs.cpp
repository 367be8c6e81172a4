// Checks the types and then the values of the outputs that a case file holds.

#include "oracles/framework/stated_outputs.hpp"

#include "oracles/framework/compare.hpp"
#include "oracles/framework/difference_text.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz {
namespace {

OutputCheck failed(FailureKind kind, std::string message) {
  return {true, Failure{kind, std::move(message)}};
}

bool has_decimals(const Tensor& tensor, double scale) {
  for (int64_t position = 0; position < tensor.size(); ++position) {
    const double value = tensor.real(position);
    if (value != round_to(tensor.dtype, std::round(value * scale) / scale)) return false;
  }
  return true;
}

// Whether a tensor seems to have been typed in with four decimals. Only values from -1 to 1 count,
// since a larger f32 has too few digits beyond the fourth decimal to tell.
bool is_printout(const Tensor& tensor) {
  return tensor.dtype == DType::f32 && ValueLimits{.reals = {-1, 1}}.admits(tensor) &&
         has_decimals(tensor, 1e4) && !has_decimals(tensor, 1e3);
}

}  // namespace

OutputCheck check_stated_outputs(const Operator& op, const Case& c, Digits digits) {
  OracleResult answer = run_oracle(op, c);
  const Validity& validity = answer.validity();
  if (validity.is_invalid() && !c.outputs.empty()) {
    return failed(FailureKind::accepted_invalid,
                  fmt::format("the case has outputs, but is invalid: {}", validity.why));
  }
  if (!validity.is_defined())
    return {.note = fmt::format("{}: {}", validity.is_invalid() ? "invalid" : "unspecified",
                                validity.why)};
  if (c.outputs.empty()) return {.note = "the case has no outputs to check"};

  if (c.outputs.size() > answer.types.size()) {
    return failed(FailureKind::wrong_shape, fmt::format("there are {} outputs, expected {}",
                                                        c.outputs.size(), answer.types.size()));
  }
  const auto name_at = [&](std::size_t index) {
    return answer.types.size() > op.outputs.size() ? fmt::format("output {}", index)
                                                   : op.outputs[index].str();
  };
  for (std::size_t index = 0; index < c.outputs.size(); ++index) {
    if (static_cast<const TensorType&>(c.outputs[index]) == answer.types[index]) continue;
    return failed(FailureKind::wrong_shape,
                  fmt::format("{} is {}, expected {}", name_at(index), to_text(c.outputs[index]),
                              to_text(answer.types[index])));
  }
  const bool is_rounded =
      digits == Digits::maybe_four_decimals && is_printout(c.input(0)) && is_printout(c.outputs[0]);
  if (is_rounded) {
    for (Estimate& estimate : answer.expected.outputs[0].estimates) estimate.bound += 1e-4;
  }
  const Differences differences = compare(answer.expected, c.outputs);
  if (differences.wrong > 0)
    return failed(FailureKind::wrong_value,
                  describe(differences, answer.expected, c.outputs, name_at(differences.output)));
  if (differences.decided == 0 && differences.undecided > 0)
    return {.note = "undecided: no element has a bound"};
  return {.is_judged = true,
          .note = describe_right(differences.decided, differences.undecided) +
                  (is_rounded ? ", to the four decimals stated" : "")};
}

}  // namespace shapefuzz
