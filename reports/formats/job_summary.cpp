// Writes summary.md, which a CI job shows on its own page.

#include <fmt/core.h>

#include "reports/formats/job_reports.hpp"
#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"
#include "reports/terminal/run_summary.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// These limits keep the summary short, since GitHub shows at most 1 MiB of it.
constexpr std::size_t max_in_full = 20;
constexpr std::size_t max_in_a_list = 200;
constexpr std::size_t max_line_bytes = 300;
constexpr std::size_t max_finding_bytes = 10 * max_line_bytes;

std::string short_code_span(std::string_view text) {
  return code_span(text.substr(0, max_line_bytes));
}

std::string section(const char* title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n### {}\n\n", title);
  for (std::size_t index = 0; index < std::min(items.size(), max_in_a_list); ++index)
    text += "- " + items[index] + "\n";
  return items.size() <= max_in_a_list
             ? text
             : text + fmt::format("- and {} more, in report.html\n",
                                  with_commas(std::ssize(items) - max_in_a_list));
}

std::string line_for(const Finding& finding) {
  const std::optional<std::string> condition = condition_of(finding);
  return fmt::format("{} {}{}", short_code_span(finding.id), symptom_of(finding.failure.kind),
                     condition ? " when " + short_code_span(*condition) : "");
}

}  // namespace

std::string job_summary(const RunResults& results) {
  std::vector<std::string> problems = results.losses();
  std::vector<std::string> checked;
  for (const TargetSummary& target : results.targets) {
    if (!target.error.empty())
      problems.push_back(short_code_span(target.name) + ": " + short_code_span(target.error));
    const Tally& tally = target.tally;
    checked.push_back(fmt::format("{}: {}; {} unsupported, {} undecided",
                                  short_code_span(target.name), counted(tally.cases, "case"),
                                  with_commas(tally.unsupported), with_commas(tally.undecided)));
  }
  std::string text =
      fmt::format("## shapefuzz: {}\n", headline(results)) + section("Not done", problems);

  std::size_t in_full = 0;
  std::vector<std::string> more;
  std::vector<std::string> known;
  for (const Finding* finding : new_findings_first(results)) {
    if (!finding->is_known && in_full++ < max_in_full) {
      text += fmt::format("\n### {}: {} {}\n\n{}", finding->is_regressed ? "Regressed" : "New",
                          short_code_span(finding->id), symptom_of(finding->failure.kind),
                          code_block(evidence_text(*finding).substr(0, max_finding_bytes)));
    } else {
      (finding->is_known ? known : more).push_back(line_for(*finding));
    }
  }
  std::vector<std::string> fixed(results.fixed.size());
  std::ranges::transform(results.fixed, fixed.begin(),
                         [](const Finding& finding) { return short_code_span(finding.id); });
  text += section("More that are new or regressed", more) + section("Fixed", fixed) +
          section("Known", known) + section("Checked", checked);
  return as_utf8(text);
}

}  // namespace shapefuzz
