#include "fuzzers/supervisor/investigation.hpp"

#include "core/case_file.hpp"
#include "core/stopwatch.hpp"
#include "fuzzers/sameness.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

constexpr int replays = 3;
constexpr double most_seconds_to_shrink = 25;
constexpr double most_seconds_to_survey = 5;

class Investigation {
 public:
  Investigation(Prober& prober, const Lead& lead)
      : prober_(prober),
        contract_(*prober.target().contract),
        lead_(lead),
        failure_(lead.verdict.failure) {}

  Conclusion conclude() {
    Finding finding{.target = prober_.target().name,
                    .smallest = lead_.c,
                    .replay_arguments = prober_.target().replay_arguments};
    const bool can_be_shrunk = reproduce(finding.smallest);
    if (can_be_shrunk) {
      const Case original = finding.smallest;
      finding.smallest = shrunk(original);
      // In a long-lived worker a case may have failed only thanks to those before it.
      if (!confirm(finding)) {
        finding.smallest = original;
        confirm(finding);
      }
    } else {
      finding.replays = replays;
    }
    finding.failure = failure_;
    Survey survey = surveyed(finding.smallest, can_be_shrunk && finding.smallest.earlier.empty());
    if (survey.is_worth_stating()) finding.rule = survey.rule();
    describe(finding);
    return {std::move(finding), std::move(survey), lead_.verdict.was_fatal};
  }

 private:
  bool is_hang() const { return failure_.kind == FailureKind::hang; }
  Prober::Manner probing() const {
    return {.with_short_patience = true,
            .only_for_launch_limits = failure_.kind == FailureKind::launch};
  }
  bool is_repeat(const Verdict& verdict) const {
    return verdict.has_failed() && is_same_failure(verdict.failure, failure_);
  }

  // Adds the calls before it to a case that does not fail by itself.
  bool reproduce(Case& c) {
    const auto fails_afresh = [&] {
      return is_repeat(
          prober_.examine(c, {.in_fresh_process = true, .with_short_patience = is_hang()}));
    };
    if (fails_afresh()) return true;
    if (!lead_.history.empty()) {
      const std::vector<Case> own = std::exchange(c.earlier, lead_.history);
      if (fails_afresh()) return true;
      c.earlier = own;
    }
    for (int attempt = 1; attempt < replays; ++attempt) {
      if (fails_afresh()) return true;
    }
    return false;
  }

  Case shrunk(const Case& c) {
    const Stopwatch stopwatch;
    const auto still_fails = [&](const Case& candidate) {
      if (lead_.is_taken(candidate)) return false;
      const Verdict verdict = prober_.examine(candidate, probing());
      // A wrong value must not slide down into a matter of precision, but may go the other way.
      if (!is_repeat(verdict) || is_graver(failure_, verdict.failure)) return false;
      failure_ = verdict.failure;
      return true;
    };
    return shrink(contract_, c, lead_.choices,
                  {still_fails, [&] { return stopwatch.seconds() > most_seconds_to_shrink; }});
  }

  bool confirm(Finding& finding) {
    // A hang is waited for in full, which once is enough.
    finding.replays = is_hang() ? 1 : replays;
    finding.failed_replays = 0;
    for (int replay = 0; replay < finding.replays; ++replay) {
      const Verdict verdict = prober_.examine(finding.smallest, {.in_fresh_process = true});
      if (!is_repeat(verdict)) continue;
      failure_ = verdict.failure;
      ++finding.failed_replays;
    }
    if (finding.failed_replays == 0) failure_ = lead_.verdict.failure;
    return finding.failed_replays > 0;
  }

  Survey surveyed(const Case& smallest, bool is_repeatable) {
    const Stopwatch stopwatch;
    const auto fails = [&](const Case& c) -> std::optional<bool> {
      if (!is_repeatable || stopwatch.seconds() > most_seconds_to_survey || lead_.is_taken(c))
        return std::nullopt;
      const Verdict verdict = prober_.examine(c, probing());
      if (is_repeat(verdict)) return true;
      // An empty output, or one that is not defined, cannot have wrong values whatever the fault.
      const bool could_have_failed = lead_.verdict.was_fatal || names_its_cause(failure_) ||
                                     failure_.kind == FailureKind::wrong_shape ||
                                     verdict.decided > 0;
      return verdict.outcome == Outcome::passed && could_have_failed ? std::optional(false)
                                                                     : std::nullopt;
    };
    return {contract_,
            smallest,
            lead_.choices,
            {fails, is_hang()                 ? 10
                    : lead_.verdict.was_fatal ? 50
                                              : 600}};
  }

  void describe(Finding& finding) {
    const std::size_t count = finding.smallest.inputs.size();
    for (std::size_t position = 0; position < count; ++position) {
      finding.input_names.push_back(contract_.input_name(position, count).str());
      finding.shrunk_from.push_back(lead_.c.has_input(position) ? to_text(lead_.c.input(position))
                                                                : "");
    }
    const std::string cause = !names_its_cause(failure_) ? case_text(finding.smallest)
                              : failure_.site ? failure_.site->function + failure_.source_line
                                              : failure_.message;
    finding.id = fmt::format("{}-{:04x}", finding.target, stable_hash(cause) & 0xffff);
    finding.smallest.outputs = prober_.expected_outputs(finding.smallest);
  }

  Prober& prober_;
  const Contract& contract_;
  const Lead& lead_;
  Failure failure_;
};

}  // namespace

Conclusion investigate(Prober& prober, const Lead& lead) {
  return Investigation(prober, lead).conclude();
}

}  // namespace shapefuzz
