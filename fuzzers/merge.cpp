#include "fuzzers/merge.hpp"

#include "fuzzers/sameness.hpp"

namespace shapefuzz {
namespace {

void add_target(std::vector<TargetSummary>& targets, const TargetSummary& target) {
  const auto merged = std::ranges::find(targets, target.name, &TargetSummary::name);
  if (merged == targets.end()) return targets.push_back(target);
  merged->tally += target.tally;
  merged->cpu_seconds += target.cpu_seconds;
  std::erase_if(merged->unreached, [&](const std::string& edge) {
    return std::ranges::count(target.unreached, edge) == 0;
  });
  if (merged->error.empty()) merged->error = target.error;
}

Finding* find_cause(std::vector<Finding>& findings, const Finding& finding) {
  std::optional<Contract> contract;
  try {
    contract.emplace(finding.signature, Abilities{.has_own_reference = finding.has_own_reference});
  } catch (const SignatureError&) {  // NOLINT(bugprone-empty-catch): an entry that a person wrote
                                     // has none.
  }
  const auto found = std::ranges::find_if(findings, [&](const Finding& earlier) {
    return is_same_cause(contract ? &*contract : nullptr, finding, earlier);
  });
  return found == findings.end() ? nullptr : &*found;
}

// Within one run findings have been told apart already, and with more to go by.
void add_findings(RunResults& merged, std::vector<Finding> RunResults::* list,
                  const std::vector<Finding>& of_one_run) {
  std::vector<Finding> added;
  for (const Finding& finding : of_one_run) {
    if (Finding* earlier = find_cause(merged.*list, finding)) {
      earlier->is_known |= finding.is_known;
    } else {
      added.push_back(finding);
    }
  }
  for (Finding& finding : added) {
    const std::string stem = finding.id;
    const auto is_taken = [&] {
      return std::ranges::count(merged.findings, finding.id, &Finding::id) +
                 std::ranges::count(merged.fixed, finding.id, &Finding::id) +
                 std::ranges::count(merged.not_checked, finding.id, &Finding::id) >
             0;
    };
    for (int number = 2; is_taken(); ++number) finding.id = fmt::format("{}-{}", stem, number);
    (merged.*list).push_back(std::move(finding));
  }
}

}  // namespace

RunResults merge(std::span<const RunResults> runs) {
  RunResults merged;
  for (const RunResults& run : runs) {
    for (const TargetSummary& target : run.targets) add_target(merged.targets, target);
    add_findings(merged, &RunResults::findings, run.findings);
  }
  // A fault that any run met is not fixed, and one that any run saw fixed has been checked.
  for (const auto list : {&RunResults::fixed, &RunResults::not_checked}) {
    for (const RunResults& run : runs) {
      std::vector<Finding> left = run.*list;
      std::erase_if(left, [&](const Finding& finding) {
        return find_cause(merged.findings, finding) != nullptr ||
               find_cause(merged.fixed, finding) != nullptr;
      });
      add_findings(merged, list, left);
    }
  }
  return merged;
}

}  // namespace shapefuzz
