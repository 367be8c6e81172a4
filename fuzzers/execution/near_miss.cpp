#include "fuzzers/execution/near_miss.hpp"

#include <cmath>

#include "oracles/framework/oracle.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr double max_steps_of_a_near_miss = 64;

// Returns how many numbers of the type lie from `actual` to `right`, with one end counted.
double steps_apart(DType dtype, double actual, double right) {
  const FloatFormat format = format_of(dtype);
  const double smaller =
      std::max(std::min(std::fabs(actual), std::fabs(right)), format.smallest_normal);
  return std::fabs(actual - right) / std::ldexp(2 * format.unit_roundoff, std::ilogb(smaller));
}

std::vector<std::string> declarations_that_allow(const Contract& contract, const Case& c,
                                                 std::span<const Tensor> actual) {
  std::vector<std::string> found;
  if (!contract.op().reference || contract.declared().exact) return found;
  for (const auto& [name, flag] :
       {std::pair{"approximate", &Declarations::approximate},
        std::pair{"narrow_accumulator", &Declarations::narrow_accumulator}}) {
    Declarations looser = contract.declared();
    if (std::exchange(looser.*flag, true)) continue;
    const OracleResult answer = run_oracle(contract.op(), c, looser);
    if (answer.validity().is_defined() && compare(answer.expected, actual).wrong == 0)
      found.push_back(fmt::format("`with {}`", name));
  }
  return found;
}

}  // namespace

std::string near_miss_note(const Contract& contract, const Case& c, const Expected& expected,
                           const Differences& differences, std::span<const Tensor> actual) {
  const Tensor& output = actual[differences.output];
  const auto& estimates = expected.outputs[differences.output].estimates;
  if (!is_float(output.dtype) || estimates.empty()) return "";
  const double nearest = round_to(output.dtype, estimates[differences.first_wrong].value);
  const double steps =
      std::round(steps_apart(output.dtype, output.real(differences.first_wrong), nearest));
  if (std::isnan(steps) || steps < 1 || steps > max_steps_of_a_near_miss) return "";
  const std::vector<std::string> allowing = declarations_that_allow(contract, c, actual);
  return fmt::format("; it is {} from {} in {}{}", counted(static_cast<int64_t>(steps), "step"),
                     shortest_text(output.dtype, nearest), name_of(output.dtype),
                     allowing.empty()
                         ? ""
                         : fmt::format(", and {} would allow this case", join(allowing, " or ")));
}

}  // namespace shapefuzz
