#include "reports/reproducers/example.hpp"

#include <fmt/format.h>

#include "reports/reproducers/literals.hpp"
#include "reports/reproducers/reproducer.hpp"

namespace shapefuzz {

std::optional<WrongElement> first_wrong_element(const Finding& finding) {
  if (finding.expected.empty()) return std::nullopt;
  const ExpectedBehavior& expected = finding.expected.back();
  for (std::size_t output = 0; output < std::min(expected.values.size(), finding.actual.size());
       ++output) {
    const Tensor& right = expected.values[output];
    const Tensor& actual = finding.actual[output];
    const Tensor tolerances = rounded_up(expected.tolerances[output]);
    for (int64_t at = 0; actual.shape == right.shape && at < right.size(); ++at) {
      const double wanted = right.real(at), given = actual.real(at);
      const double tolerance = tolerances.real(at);
      if (given == wanted || std::fabs(given - wanted) <= tolerance || std::isinf(tolerance) ||
          (std::isnan(given) && std::isnan(wanted)))
        continue;
      return WrongElement{
          output,
          at,
          finding.names.outputs[output] + to_text(index_at(at, right.shape)),
          number_text(right, at),
          is_float(right.dtype) ? fmt::format("{}", wanted) : number_text(right, at),
          tolerance};
    }
  }
  return std::nullopt;
}

bool can_have_example(const Finding& finding) {
  const FailureKind kind = finding.failure.kind;
  if (!why_not_standalone(finding).empty() || !finding.smallest.earlier.empty() ||
      finding.is_intermittent() || finding.failure.is_in_shape_inference ||
      !finding.sanitizer.empty())
    return false;
  if (is_about_outputs(kind))
    return !is_stretched(finding.smallest) && first_wrong_element(finding);
  return (is_fatal(kind) && kind != FailureKind::hang) || kind == FailureKind::rejected_valid;
}

std::string python_example(const Finding& finding, const std::string& excerpt,
                           const NativeCall& call) {
  constexpr std::string_view unnamed = "= tested(";
  std::string body = call.body;
  body.replace(body.find(unnamed), unnamed.size(), "= " + finding.target + "(");
  std::string text = excerpt + "\n\n" + call.heading + body;
  const std::optional<WrongElement> wrong = first_wrong_element(finding);
  if (!wrong) return text;
  const std::string test =
      wrong->exact.ends_with("nan") ? "actual != actual"
      : wrong->exact.ends_with("inf") || wrong->tolerance == 0
          ? "actual == " + wrong->exact
          : fmt::format("abs(actual - {}) <= {}", wrong->exact, wrong->tolerance);
  return text + fmt::format(
                    "actual = outputs[{}].flatten()[{}].item()\n"
                    "assert {}, f\"{} is {{actual}}, expected {}\"\n",
                    wrong->output, wrong->position, test, wrong->name, wrong->expected);
}

}  // namespace shapefuzz
