// Implements the members of CaseRunner that run a stretched case.

#include "fuzzers/execution/case_runner.hpp"
#include "fuzzers/execution/stretched_outputs.hpp"
#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {

std::optional<std::vector<RepeatingPart>> CaseRunner::repeating_parts(
    const RegisteredTarget& target, const Case& c, OracleResult& answer) {
  if (!answer.validity().is_defined()) return std::nullopt;
  // An answer that depends on the position only a little needs many repeats to show it.
  constexpr int64_t max_repeats = 150;
  const int64_t usual_work = target.reference ? 200'000 : 2'000'000;
  const int64_t size = c.variant(large_size_variant), period = stretched_period(c);
  const int64_t repeats = std::clamp<int64_t>(usual_work / work_of(contract_, c), 2, max_repeats);
  const std::optional<Case> longer =
      written_out(contract_, c, std::min(repeats * period + size % period, size));
  if (!longer) return std::nullopt;
  const OracleResult longer_answer =
      expected_for(target, *longer, KernelReference::Bound::measured);
  if (!longer_answer.validity().is_defined()) return std::nullopt;
  answer.expected.stores_may_race |= longer_answer.expected.stores_may_race;
  const LargeCall call = *large_call_of(contract_, c);
  std::vector<RepeatingPart> parts =
      find_repeating_parts(call, behavior_of(answer), behavior_of(longer_answer));
  // A right answer that is unknown may also be too large for its integers.
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (parts[index].end == 0 && !is_float(call.outputs[index].outline.dtype) &&
        contract_.op().computes_values)
      return std::nullopt;
  }
  return parts;
}

// The kernel is called only once, since that may take seconds.
Verdict CaseRunner::judge_stretched(const RegisteredTarget& target, const Case& c) {
  OracleResult answer = expected_for(target, c, KernelReference::Bound::measured);
  const std::optional<std::vector<RepeatingPart>> parts = repeating_parts(target, c, answer);
  if (!parts)
    return {.outcome = Outcome::discarded, .note = "the answer may not be defined at that size"};
  const Trial trial{target, c, answer};
  Verdict verdict;
  judge_ending(call_.run(target, as_called(trial), answer, nan_poison), answer.validity(),
               "the kernel", verdict);
  if (verdict.has_failed() && call_.sparse_run()->may_fault_wrongly())
    return {.outcome = Outcome::unsupported, .note = SparseRun::unreliable_note};
  return verdict.outcome == Outcome::passed
             ? judge_stretched_outputs(call_, answer.expected, *parts)
             : verdict;
}

}  // namespace shapefuzz
