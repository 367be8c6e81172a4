// Writes JUnit XML, with a test suite for each target. The file has a failure or an error exactly
// when the job fails or a shard is lost.

#include <map>

#include <fmt/core.h>

#include "reports/formats/job_reports.hpp"
#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

enum Result : std::uint8_t { passed, failure, error, skipped };

struct Suite {
  std::array<int, 4> counts{};
  double seconds = 0;
  std::string cases;

  void add(const std::string& suite, const std::string& name, Result result,
           const std::string& message = "", const std::string& details = "") {
    constexpr const char* elements[] = {"", "failure", "error", "skipped"};
    ++counts[result];
    cases +=
        fmt::format(R"(    <testcase classname="{}" name="{}">)", escaped(suite), escaped(name));
    if (result != passed)
      cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", elements[result],
                           escaped(printable(message)), escaped(details));
    cases += "</testcase>\n";
  }

  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                       counts[passed] + counts[failure] + counts[error] + counts[skipped],
                       counts[failure], counts[error], counts[skipped], seconds);
  }
};

// Adds test cases for the search itself. It counts as passed only if the target has no findings.
void add_search(Suite& suite, const TargetSummary& target) {
  const Tally& tally = target.tally;
  suite.seconds = target.cpu_seconds;
  const bool has_findings = suite.counts[failure] + suite.counts[skipped] > 0;
  if (tally.unsupported > 0)
    suite.add(target.name, "unsupported", skipped,
              counted(tally.unsupported, "case") + " declined");
  if (tally.undecided > 0)
    suite.add(target.name, "undecided", skipped,
              counted(tally.undecided, "case") + " with no bound");
  if (!target.error.empty()) {
    suite.add(target.name, "search", error, target.error, target.error);
  } else if (tally.cases == 0) {
    suite.add(target.name, "search", skipped, "no case was checked");
  } else if (!has_findings) {
    suite.add(target.name, "search", passed);
  }
}

}  // namespace

std::string junit_text(const RunResults& results) {
  std::map<std::string, Suite> suites;
  for (const Finding& finding : results.findings) {
    suites[finding.target].add(finding.target, finding.id, finding.is_known ? skipped : failure,
                               fmt::format("{} {}: {}", finding.status(),
                                           name_of(finding.failure.kind), finding.failure.message),
                               evidence_text(finding));
  }
  for (const TargetSummary& target : results.targets) add_search(suites[target.name], target);
  for (const Finding& finding : results.fixed)
    suites[finding.target].add(finding.target, finding.id, passed);
  for (const std::string& loss : results.losses())
    suites["shards"].add("shards", loss, error, loss);

  Suite all;
  for (const auto& [name, suite] : suites) {
    for (std::size_t result = 0; result < all.counts.size(); ++result)
      all.counts[result] += suite.counts[result];
    all.seconds += suite.seconds;
    all.cases += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", escaped(name),
                             suite.attributes(), suite.cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"shapefuzz\" {}>\n{}</testsuites>\n",
      all.attributes(), all.cases);
}

}  // namespace shapefuzz
