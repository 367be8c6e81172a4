#include "core/findings_file.hpp"

#include "core/case_file.hpp"
#include "core/finding_json.hpp"

namespace shapefuzz {
namespace {

constexpr int findings_version = 1;

Json json_of(const TargetSummary& target) {
  Json object = {{"name", target.name}};
  for (const auto& [name, count] : tally_counts) object[name] = target.tally.*count;
  object["cpu_seconds"] = std::round(target.cpu_seconds * 1000) / 1000;
  object["unreached"] = target.unreached;
  if (!target.error.empty()) object["error"] = target.error;
  return object;
}

Json json_of(const Finding& finding) {
  Json object = {{"id", finding.id}, {"target", finding.target}};
  object.update(json_of(finding.failure));
  object["case"] = finding.case_path();
  object["rule"] = finding.rule ? finding.rule->text() : "";
  if (finding.rule) object["region"] = json_of(*finding.rule);
  object["reproduce"] = finding.reproduce;
  object["replays"] = finding.replays;
  object["failed_replays"] = finding.failed_replays;
  object["known"] = finding.is_known;
  return object;
}

TargetSummary target_from(const JsonField& field) {
  TargetSummary target{.name = field["name"].text(), .error = field.text_or_empty("error")};
  for (const auto& [name, count] : tally_counts) {
    if (field.has(name)) target.tally.*count = field[name].integer();
  }
  if (field.has("cpu_seconds")) target.cpu_seconds = field["cpu_seconds"].number();
  if (field.has("unreached")) {
    for (const JsonField& edge : field["unreached"].items())
      target.unreached.push_back(edge.text());
  }
  return target;
}

Finding finding_from(const JsonField& field, const Path& folder) {
  Finding finding{.id = field["id"].text(),
                  .target = field["target"].text(),
                  .failure = failure_from(field),
                  .reproduce = field.text_or_empty("reproduce")};
  // An id names a folder that will be written to.
  if (finding.id.empty() || finding.id.starts_with('.') ||
      finding.id.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    field["id"].refuse("must be a plain file name");
  }
  if (field.has("region")) finding.rule = rule_from(field["region"]);
  if (field.has("replays")) finding.replays = static_cast<int>(field["replays"].integer());
  if (field.has("failed_replays"))
    finding.failed_replays = static_cast<int>(field["failed_replays"].integer());
  const Path case_file = folder / field.text_or_empty("case");
  if (std::filesystem::is_regular_file(case_file)) finding.smallest = read_case_file(case_file);
  return finding;
}

}  // namespace

void write_finding_folder(const Path& out, const Finding& finding) {
  const Path case_file = out / finding.case_path();
  write_file(case_file, case_text(finding.smallest));
  if (!finding.failure.log.empty())
    write_file(case_file.parent_path() / "log.txt", finding.failure.log);
}

void write_findings_file(const Path& out, const RunResults& results) {
  Json file = {
      {"version", findings_version}, {"targets", Json::array()}, {"findings", Json::array()}};
  for (const TargetSummary& target : results.targets) file["targets"].push_back(json_of(target));
  for (const Finding& finding : results.findings) file["findings"].push_back(json_of(finding));
  write_file(out / "findings.json", json_text(file, 2) + "\n");
}

RunResults read_findings_file(const Path& path) {
  const Json content = read_json_file(path);
  const JsonField file(content, path.string());
  file.check_version(findings_version);
  RunResults results;
  if (file.has("targets")) {
    for (const JsonField& target : file["targets"].items())
      results.targets.push_back(target_from(target));
  }
  for (const JsonField& finding : file["findings"].items())
    results.findings.push_back(finding_from(finding, path.parent_path()));
  return results;
}

}  // namespace shapefuzz
