#include "fuzzers/triage/baseline.hpp"

#include <map>
#include <set>

#include "core/case/large.hpp"
#include "fuzzers/generate/edits.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/matching/baseline_entry.hpp"
#include "oracles/contract/admission.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {
namespace {

struct Quota {
  int passing;
  int failing;
};
// With 250 passing cases, a fault that touches 2% of the region is missed less than once in 100.
constexpr Quota rough_quota = {250, 80};
// Where the rule is exact, the few cases that pass do so because their values hide the fault.
constexpr Quota exact_quota = {40, 40};

// Recording stops at these limits, even if the quota has not been filled.
constexpr int max_tries = 2500;
constexpr int max_crashes = 6;
constexpr double max_seconds = 10;
// A baseline may use this much work, about a quarter of a second, or that of 16 smallest cases if
// that is more. Every later run spends the same again to check it.
constexpr int64_t min_work = 8'000'000;
constexpr int64_t smallest_cases_afforded = 16;
constexpr std::size_t max_failures_while_checking = 8;

// Whether the kernel's result on a case may differ between runs, which makes a baseline useless.
bool has_unreliable_outcomes(const Finding& finding) {
  return finding.is_intermittent() || !finding.smallest.earlier.empty() ||
         std::ranges::count(finding.also, FailureKind::nondeterministic, &Failure::kind) > 0;
}

}  // namespace

std::vector<std::string> record_baseline(RemoteRunner& runner, const Finding& finding,
                                         const Rule& avoided, bool is_exact) {
  if (has_unreliable_outcomes(finding)) return {};
  const Contract& contract = *runner.target().contract;
  const std::vector<Feature> features = features_of(contract);
  const std::vector<Matcher> matchers = matchers_of(finding, features);
  const Region crashing(avoided, features);
  Case smallest = finding.smallest;
  smallest.outputs.clear();

  std::vector<std::string> entries;
  std::set<std::string> tried;
  // Each crashing case would cost every later run a new process, and each large one seconds. So the
  // only one that is recorded is the finding's own.
  if (finding.failure.access_bytes > 0 ||
      (is_large(smallest) && is_about_outputs(finding.failure.kind))) {
    BaselineEntry entry = baseline_entry_of(smallest);
    entry.outcome = outcome_of(finding.failure);
    tried.insert(entry.stored_case);
    entries.push_back(text_of(entry));
  }
  if (is_large(smallest)) return entries;
  ProbeGenerator probes(contract, smallest, {});
  Quota left = is_exact ? exact_quota : rough_quota;
  int crashes_left = is_exact ? 0 : max_crashes;
  const int64_t all_work =
      std::max(min_work, smallest_cases_afforded * work_of(contract, smallest));
  int64_t work_left = all_work;
  const Stopwatch stopwatch;
  for (int tries = 0; tries < max_tries && (left.passing > 0 || left.failing > 0) &&
                      work_left > 0 && stopwatch.seconds() < max_seconds;
       ++tries) {
    if (left.passing == 0 && !is_about_outputs(finding.failure.kind)) break;
    const std::optional<Case> drawn = tries % 3 == 0 ? probes.next(true) : probes.fresh();
    if (!drawn || work_of(contract, *drawn) > all_work / 8) continue;
    Case c = with_repeating_values(contract, *drawn);
    const auto contains = [&](const Matcher& matcher) { return matcher.contains(c); };
    if (find_violation(contract, c) || std::ranges::none_of(matchers, contains) ||
        (crashes_left <= 0 && crashing.contains(c)))
      continue;

    BaselineEntry entry = baseline_entry_of(c);
    if (!tried.insert(entry.stored_case).second) continue;
    work_left -= work_of(contract, c) + work_per_call;
    const Verdict verdict = run_probe(runner, finding, c);
    if (ends_its_process(verdict) && --crashes_left < -max_crashes) break;
    if (verdict.has_failed()) {
      if (!is_about_outputs(verdict.failure.kind) || !any_covers(matchers, verdict.failure, c))
        continue;
      probes.note_failure(c);
      if (left.failing == 0) continue;
      --left.failing;
      entry.outcome = outcome_of(verdict.failure);
    } else {
      const bool could_have_failed = !is_about_outputs(finding.failure.kind) || verdict.decided > 0;
      if (verdict.outcome != Outcome::passed || !could_have_failed || left.passing == 0) continue;
      --left.passing;
    }
    entries.push_back(text_of(entry));
  }
  return entries;
}

std::vector<BaselineCheck> check_baselines(RemoteRunner& runner,
                                           const std::vector<const Finding*>& accepted) {
  const Contract& contract = *runner.target().contract;
  const std::vector<Feature> features = features_of(contract);
  std::map<const Finding*, std::vector<BaselineEntry>> entries;
  std::map<std::string, BaselineOutcome> worst;
  for (const Finding* finding : accepted) {
    for (const std::string& text : finding->baseline) {
      const BaselineEntry& entry = entries[finding].emplace_back(
          read_baseline_entry(text, "the baseline of " + finding->id));
      worst[entry.stored_case].include(entry.outcome);
    }
  }

  std::vector<BaselineCheck> checks;
  for (const Finding* finding : accepted) {
    BaselineCheck& check = checks.emplace_back(finding);
    const std::vector<Matcher> matchers = matchers_of(*finding, features);
    for (BaselineEntry& entry : entries[finding]) {
      Case c = case_of(entry, "the baseline of " + finding->id);
      // The signature may have been narrowed since.
      if (find_violation_in_saved(contract, c)) continue;
      Verdict verdict = runner.run_case(c, probe_options_for(finding->failure));
      BaselineOutcome& allowed = worst[entry.stored_case];
      const auto is_worse = [&](const Verdict& now) {
        return now.has_failed() && outcome_of(now.failure).is_worse_than(allowed);
      };
      if (verdict.has_failed() && !any_covers(matchers, verdict.failure, c)) {
        if (check.others.size() < max_failures_while_checking) check.others.push_back({c, verdict});
      } else if (is_worse(verdict)) {
        const bool is_smaller =
            !check.worse || c.input_elements() < check.worse->c.input_elements();
        // Confirm it in a fresh process, since the failure may be due to earlier cases, or may be a
        // hang only under the short timeout.
        if (is_smaller && is_worse(runner.run_case(c, {.in_fresh_process = true}))) {
          check.worse = {c, verdict};
          check.worse->verdict.note = allowed.describe(finding->id);
        }
        entry.outcome = outcome_of(verdict.failure);
        if (check.worse) allowed.include(entry.outcome);
      }
      check.entries.push_back(text_of(entry));
    }
  }
  return checks;
}

}  // namespace shapefuzz
