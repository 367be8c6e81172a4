#include "reports/formats/markdown.hpp"

#include <fmt/core.h>

#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"

namespace shapefuzz {
namespace {

// A longer rule would make the title hard to read, so it appears only in the body.
constexpr std::size_t max_rule_in_title = 60;

// A report has several listings, and must fit in the 65,536 characters of a GitHub issue.
constexpr std::size_t max_listing_bytes = 12'000;

std::string title_of(const Finding& finding) {
  const std::optional<std::string> condition = condition_of(finding);
  const bool has_short_rule =
      condition && finding.rule_check.mostly_fails() && condition->size() <= max_rule_in_title;
  return fmt::format("{} {}{}", code_span(finding.target), symptom_of(finding.failure.kind),
                     has_short_rule ? " when " + code_span(*condition) : "");
}

// Removes the two spaces that start each line of the terminal's text. Every line must end in a
// newline.
std::string unindented(const std::string& text) {
  std::string result;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = text.find('\n', start) + 1;
    result += text.substr(start + 2, end - start - 2);
    start = end;
  }
  return result;
}

std::string expected_text(const Finding& finding) {
  if (finding.expected.empty()) return "The reference kernel runs safely.\n";
  const ExpectedBehavior& expected = finding.expected.back();
  if (expected.must_refuse) return "The input is invalid, so it is refused.\n";
  if (expected.may_refuse)
    return "The specification leaves this input open: any answer or a refusal will do, given safely.\n";
  std::string text;
  for (std::size_t index = 0; index < expected.values.size(); ++index)
    text += tensor_text(finding.names.outputs[index], expected.values[index]) + "\n";
  return (expected.has_other_answers ? "One of several right answers:\n\n" : "") + code_block(text);
}

std::string listing_text(const Listing& listing) {
  if (listing.text.size() > max_listing_bytes)
    return fmt::format("\n{} is too long to show here.\n", code_span(listing.file));
  return fmt::format("\n{}{}", listing.file.empty() ? "" : code_span(listing.file) + "\n\n",
                     code_block(listing.text, listing.language));
}

}  // namespace

std::string report_markdown(const Finding& finding, const Environment& environment,
                            const std::vector<Reproduction>& reproductions) {
  std::string text = fmt::format(
      "# {}\n\nFinding {}, of kind `{}`; in a fresh process it failed {} of {} times{}.\n\n",
      title_of(finding), code_span(finding.id), name_of(finding.failure.kind),
      finding.failed_replays, finding.replays, finding.is_flaky() ? ", so it is flaky" : "");
  text += fmt::format("## Smallest input\n\nThe kernel's signature is {}.\n\n{}\n",
                      code_span(finding.signature), code_block(unindented(inputs_text(finding))));
  text += fmt::format("## Expected\n\n{}\n## Actual\n\n{}\n", expected_text(finding),
                      code_block(unindented(failure_text(finding.failure))));
  for (const Failure& failure : finding.also)
    text += fmt::format("On other inputs it shows as `{}`:\n\n{}\n", name_of(failure.kind),
                        code_block(unindented(failure_text(failure))));
  text += fmt::format("## When it fails\n\n{}\n## Environment\n\n",
                      code_block(unindented(rule_text(finding))));
  for (const auto& [label, value] : environment)
    text += fmt::format("- {}: {}\n", label, code_span(value));
  text += "\n## Reproduce\n";
  for (const Reproduction& reproduction : reproductions) {
    text += "\n" + reproduction.explanation + "\n";
    for (const Listing& listing : reproduction.listings) text += listing_text(listing);
  }
  if (finding.failure.log.empty()) return text;
  std::string log = finding.failure.log.substr(0, max_listing_bytes / 2);
  log.erase(log.rfind('\n') + 1);
  return text +
         fmt::format("\n<details><summary>Log</summary>\n\n{}\n</details>\n", code_block(log));
}

}  // namespace shapefuzz
