// Writes findings as SARIF 2.1.0, with the fields that GitHub's code scanning requires.

#include <set>

#include <fmt/core.h>

#include "reports/formats/job_reports.hpp"
#include "reports/formats/markup.hpp"
#include "reports/terminal/finding_text.hpp"
#include "support/text/json.hpp"

namespace shapefuzz {
namespace {

// FailureKind lists the most serious kinds first. Those from `leak` on are only warnings.
const char* level_of(FailureKind kind) { return kind >= FailureKind::leak ? "warning" : "error"; }

Json rule_of(FailureKind kind) {
  const std::string sentence = fmt::format("The kernel {}", symptom_of(kind));
  return {
      {"id", name_of(kind)},
      {"shortDescription", {{"text", sentence}}},
      {"fullDescription", {{"text", sentence + ", on an input that its signature allows."}}},
      {"help",
       {{"text",
         "The finding's folder has the smallest such input, a report.md, and a repro.sh that fails until the fault is fixed."}}},
      {"defaultConfiguration", {{"level", level_of(kind)}}}};
}

// Makes a SARIF message. SARIF reads [words](target) as a link and {0} as a placeholder, even in
// plain text, so both are escaped.
Json message_of(std::string text) {
  for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) text.insert(++at, " ");
  for (std::size_t at = 0; (at = text.find_first_of("{}", at)) != std::string::npos; at += 2)
    text.insert(at, 1, text[at]);
  return {{"text", text}};
}

Json location_of(const Finding& finding) {
  // A prebuilt library has no source line, so the finding points at its case file instead.
  const Frame place = finding.location.value_or(
      finding.failure.has_source_site() ? *finding.failure.site
                                        : Frame{.file = finding.case_path(), .line = 1});
  Json region = {{"startLine", std::max(place.line, 1)}};
  if (place.column > 0) region["startColumn"] = place.column;
  const std::string uri =
      (Path(place.file).is_absolute() ? "file://" : "") + percent_encoded(place.file);
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uri}}}, {"region", region}}}};
}

Json result_of(const Finding& finding) {
  const FailureKind kind = finding.failure.kind;
  return {{"ruleId", name_of(kind)},
          {"level", level_of(kind)},
          {"message", message_of(fmt::format("{} {}.\n{}", finding.target, symptom_of(kind),
                                             evidence_text(finding)))},
          {"locations", Json::array({location_of(finding)})},
          // A finding keeps its id from run to run, even when its source line moves.
          {"partialFingerprints", {{"primaryLocationLineHash", finding.id}}},
          {"baselineState", finding.is_known ? "unchanged" : "new"},
          {"properties", {{"status", finding.status()}, {"folder", finding.folder()}}}};
}

Json invocation_of(const RunResults& results) {
  Json notifications = Json::array();
  for (const TargetSummary& target : results.targets) {
    if (!target.error.empty())
      notifications.push_back(
          {{"level", "error"}, {"message", message_of(target.name + ": " + target.error)}});
  }
  const bool is_successful = notifications.empty();
  for (const std::string& loss : results.losses())
    notifications.push_back({{"level", "warning"}, {"message", message_of(loss)}});
  return {{"executionSuccessful", is_successful}, {"toolExecutionNotifications", notifications}};
}

}  // namespace

std::string sarif_text(const RunResults& results, const std::string& version) {
  std::set<FailureKind> kinds;
  Json rules = Json::array();
  Json entries = Json::array();
  for (const Finding* finding : new_findings_first(results)) {
    if (kinds.insert(finding->failure.kind).second) rules.push_back(rule_of(finding->failure.kind));
    entries.push_back(result_of(*finding));
  }
  Json run = {
      {"tool", {{"driver", {{"name", "shapefuzz"}, {"version", version}, {"rules", rules}}}}},
      {"invocations", Json::array({invocation_of(results)})}};
  run["results"] = std::move(entries);
  Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return json_text(log, 1) + "\n";
}

}  // namespace shapefuzz
