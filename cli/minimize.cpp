#include "cli/catalog.hpp"
#include "cli/fitting.hpp"
#include "cli/publish.hpp"
#include "fuzzers/supervisor/investigation.hpp"

namespace shapefuzz {

int run_minimize(const Arguments& arguments) {
  const std::string& file = arguments.case_files.front();
  const std::vector<SavedCase> cases = read_cases(file);
  if (cases.size() != 1) fail("{} holds {} cases; name one", file, cases.size());
  const Catalog catalog(arguments.timeout);
  const std::vector<Target> targets = catalog.prepare(arguments.selection);

  RunResults results;
  std::string why_unchecked = why_no_target(cases.front());
  for (const auto& [target, c, objection] : fit(cases.front(), targets)) {
    Prober prober(catalog.workshop(), *target);
    const Verdict verdict = objection ? Verdict{.outcome = Outcome::discarded, .note = *objection}
                                      : prober.examine(c, {});
    TargetSummary summary{.name = target->name};
    count(verdict, summary.tally);
    if (summary.tally.cases == 0) {
      why_unchecked = fmt::format("{} did not check it: {}", target->name, verdict.note);
      continue;
    }
    if (verdict.has_failed()) results.findings.push_back(investigate(prober, {c, verdict}).finding);
    summary.cpu_seconds = prober.stop();
    results.targets.push_back(std::move(summary));
    if (verdict.has_failed()) {
      publish_latest(catalog.workshop().installation, arguments.out, results);
    } else {
      fmt::print("PASS {}  {}: there is nothing to minimize\n", target->name, file);
    }
  }
  if (results.targets.empty()) fail("{}: {}", file, why_unchecked);
  return results.findings.empty() ? exit_nothing_new : exit_found;
}

}  // namespace shapefuzz
