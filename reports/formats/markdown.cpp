#include "reports/formats/markdown.hpp"

#include <sstream>

#include <fmt/core.h>

#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// A longer rule would make the title hard to read, so it appears only in the body.
constexpr std::size_t max_rule_in_title = 60;

// A longer listing is folded, so that the report still fits on a screen.
constexpr std::ptrdiff_t max_unfolded_lines = 40;
// The innermost frames are the ones that say something about the kernel.
constexpr int max_stack_lines = 8;

std::string title_of(const Finding& finding) {
  const std::optional<std::string> condition = condition_of(finding);
  const bool has_short_rule =
      condition && finding.rule_check.mostly_fails() && condition->size() <= max_rule_in_title;
  return fmt::format("{}{} {}{}", finding.expected.empty() ? "The reference of " : "",
                     code_span(finding.target), symptom_of(finding.failure.kind),
                     has_short_rule ? " when " + code_span(*condition) : "");
}

// Puts a label before the first of the lines, and the others below it. The two spaces that start a
// line of the terminal's text are removed.
std::string row(std::string_view label, const std::string& lines) {
  std::istringstream stream(lines);
  std::string text;
  for (std::string line; std::getline(stream, line); label = "")
    text += fmt::format("{:<11}{}\n", label, line.substr(line.starts_with("  ") ? 2 : 0));
  return text;
}

std::string outputs_text(const Finding& finding, const std::vector<Tensor>& outputs) {
  std::string text;
  for (std::size_t index = 0; index < outputs.size(); ++index)
    text += tensor_text(finding.names.outputs[index], outputs[index]) + "\n";
  return text;
}

std::string expected_text(const Finding& finding) {
  if (finding.expected.empty()) return "the reference kernel runs safely";
  const ExpectedBehavior& expected = finding.expected.back();
  if (expected.must_refuse) return "a refusal, since the input is invalid";
  if (expected.may_refuse)
    return "any answer or a refusal, given safely, since the specification leaves this input open";
  return outputs_text(finding, expected.values) +
         (expected.has_other_answers ? "or another right answer" : "");
}

// Returns the stack of a crash that has no source line to show, as in a prebuilt library.
std::string stack_text(const Failure& failure) {
  std::istringstream log(failure.has_source_site() ? "" : failure.log);
  std::string text, line;
  std::getline(log, line);
  for (int lines = 0; lines < max_stack_lines && std::getline(log, line) && !line.empty(); ++lines)
    text += printable(line) + "\n";
  return text;
}

std::string facts_text(const Finding& finding) {
  std::string text =
      row("signature", printable(finding.signature)) +
      row("input", inputs_text(finding, Listed::many)) + row("expected", expected_text(finding)) +
      row("actual", outputs_text(finding, finding.actual) + failure_text(finding.failure)) +
      row("stack", stack_text(finding.failure));
  for (const Failure& failure : finding.also) text += row("elsewhere", failure_text(failure));
  return text + row("rule", rule_text(finding));
}

std::string listing_text(const Listing& listing) {
  const std::string block = code_block(listing.text, listing.language);
  if (listing.file.empty()) return "\n" + block;
  if (listing.text.size() > max_listing_bytes)
    return fmt::format("\n{} is too long to show here.\n", code_span(listing.file));
  if (std::ranges::count(listing.text, '\n') <= max_unfolded_lines)
    return fmt::format("\n{}\n{}", code_span(listing.file), block);
  return fmt::format("\n<details><summary>{}</summary>\n\n{}</details>\n", escaped(listing.file),
                     block);
}

}  // namespace

std::string report_markdown(const Finding& finding, const Environment& environment,
                            const std::vector<Reproduction>& reproductions) {
  std::string text = fmt::format(
      "# {}\n\n{}\nFinding {}, of kind `{}`, failed {} of {} replays{}.", title_of(finding),
      code_block(facts_text(finding)), code_span(finding.id), name_of(finding.failure.kind),
      finding.failed_replays, finding.replays, finding.is_flaky() ? ", so it is flaky" : "");
  for (const auto& [label, value] : environment)
    text += fmt::format(" {}: {}.", label, code_span(value));
  text += "\n";
  for (const Reproduction& reproduction : reproductions) {
    text += "\n" + reproduction.explanation + "\n";
    for (const Listing& listing : reproduction.listings) text += listing_text(listing);
  }
  return text;
}

}  // namespace shapefuzz
