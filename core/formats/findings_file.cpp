#include "core/formats/findings_file.hpp"

#include <climits>

#include "core/formats/case_file.hpp"
#include "core/formats/element_count.hpp"
#include "core/formats/finding_json.hpp"
#include "core/formats/finding_migration.hpp"
#include "support/base/error.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

constexpr int findings_version = 2;
// The limit on a count that is read. It is low enough that adding up many runs cannot overflow.
constexpr int64_t largest_count = 1'000'000'000'000'000;

constexpr std::pair<const char*, int RuleCheck::*> check_counts[] = {
    {"inside", &RuleCheck::inside},
    {"failing_inside", &RuleCheck::failing_inside},
    {"outside", &RuleCheck::outside},
    {"failing_outside", &RuleCheck::failing_outside}};

double to_the_millisecond(double seconds) { return std::round(seconds * 1000) / 1000; }

double seconds_or_zero(const JsonField& field, const std::string& key) {
  const double seconds = field.has(key) ? field[key].number() : 0;
  if (seconds < 0 || seconds > largest_count)
    field[key].refuse(fmt::format("must be from 0 to {}", largest_count));
  return seconds;
}

int count_or_zero(const JsonField& field, const std::string& key) {
  return field.has(key) ? static_cast<int>(field[key].integer_within(0, 1'000'000'000)) : 0;
}

std::vector<std::string> keys_or_none(const JsonField& field, const std::string& key) {
  return field.has(key) ? field[key].keys() : std::vector<std::string>();
}

std::vector<JsonField> items_or_none(const JsonField& field, const std::string& key) {
  return field.has(key) ? field[key].items() : std::vector<JsonField>();
}

Json json_of(const FileCoverage& coverage) {
  Json missed = Json::array();
  for (const auto& [number, text] : coverage.missed)
    missed.push_back({{"line", number}, {"text", text}});
  return {{"file", coverage.file}, {"lines", coverage.lines}, {"missed", missed}};
}

FileCoverage coverage_from(const JsonField& field) {
  FileCoverage coverage{field["file"].text(), count_or_zero(field, "lines")};
  for (const JsonField& line : field["missed"].items())
    coverage.missed.push_back({count_or_zero(line, "line"), line["text"].text()});
  return coverage;
}

Json json_of(const RunRecord& run) {
  Json object = {
      {"id", run.id}, {"shard", run.shard}, {"shards", run.shards}, {"finished", run.is_finished}};
  if (!run.started.empty()) object["started"] = run.started;
  if (!run.commit.empty()) object["commit"] = run.commit;
  if (!run.seed.empty()) object["seed"] = run.seed;
  return object;
}

RunRecord run_from(const JsonField& field) {
  const int64_t shards = field["shards"].integer_within(1, max_shards);
  return {field["id"].text(),
          field["shard"].integer_within(0, shards - 1),
          shards,
          field.is_true("finished"),
          field.text_or_empty("started"),
          field.text_or_empty("commit"),
          field.text_or_empty("seed")};
}

Json json_of(const TargetSummary& target) {
  Json object = {{"name", target.name}, {"op", target.op}};
  for (const auto& [name, count] : tally_counts) object[name] = target.tally.*count;
  object["cpu_seconds"] = to_the_millisecond(target.cpu_seconds);
  for (const auto& [name, size] : target.largest) object["largest"][name] = size;
  for (const auto& [size, is_checked] : target.typical) object["typical"][size] = is_checked;
  object["unreached"] = target.unreached;
  for (const CoveragePoint& point : target.coverage)
    object["coverage"].push_back(
        {{"seconds", to_the_millisecond(point.seconds)}, {"edges", point.edges}});
  if (!target.error.empty()) object["error"] = target.error;
  return object;
}

Json json_of(const Finding& finding) {
  Json object = {{"id", finding.id}, {"target", finding.target}};
  object.update(json_of(finding.failure));
  for (const Failure& failure : finding.also) object["also"].push_back(json_of(failure));
  if (!finding.smallest.op.empty()) object["case"] = finding.case_path();
  object["rule"] = finding.rule ? finding.rule->text() : "";
  if (finding.rule) {
    object["region"] = json_of(*finding.rule);
    for (const auto& [name, count] : check_counts)
      object["rule_check"][name] = finding.rule_check.*count;
  }
  object["reproduce"] = finding.reproduce;
  object["replays"] = finding.replays;
  object["failed_replays"] = finding.failed_replays;
  object["known"] = finding.is_known;
  object["status"] = finding.status();
  if (!finding.sanitizer.empty()) object["sanitizer"] = finding.sanitizer;
  if (finding.times_fixed > 0) object["times_fixed"] = finding.times_fixed;
  if (!finding.device.empty()) object["device"] = finding.device;
  if (!finding.why_accepted.empty()) object["why"] = finding.why_accepted;
  if (finding.location) object["location"] = json_of(*finding.location);
  object["call"] = finding.call;
  object["input_names"] = finding.names.inputs;
  object["signature"] = finding.signature;
  if (finding.has_own_reference) object["own_reference"] = true;
  object["cpu_seconds_to_find"] = to_the_millisecond(finding.cpu_seconds_to_find);
  object["seconds_to_investigate"] = to_the_millisecond(finding.seconds_to_investigate);
  object["scopes"] = Json::array();
  for (const Scope& scope : finding.scopes) object["scopes"].push_back(json_of(scope));
  if (!finding.baseline.empty()) object["baseline"] = finding.baseline;
  return object;
}

TargetSummary target_from(const JsonField& field) {
  TargetSummary target{.name = field["name"].text(),
                       .error = field.text_or_empty("error"),
                       .op = field.text_or_empty("op")};
  for (const auto& [name, count] : tally_counts) {
    if (field.has(name)) target.tally.*count = field[name].integer_within(0, largest_count);
  }
  target.cpu_seconds = seconds_or_zero(field, "cpu_seconds");
  for (const std::string& name : keys_or_none(field, "largest"))
    target.largest.emplace_back(name, field["largest"][name].integer());
  for (const std::string& size : keys_or_none(field, "typical"))
    target.typical.emplace_back(size, field["typical"].is_true(size));
  for (const JsonField& input_class : items_or_none(field, "unreached"))
    target.unreached.push_back(input_class.text());
  for (const JsonField& point : items_or_none(field, "coverage"))
    target.coverage.push_back({seconds_or_zero(point, "seconds"), count_or_zero(point, "edges")});
  return target;
}

Finding finding_from(const JsonField& field, const Path& folder) {
  Finding finding{.id = field["id"].text(),
                  .target = field["target"].text(),
                  .signature = field.text_or_empty("signature"),
                  .has_own_reference = field.is_true("own_reference"),
                  .failure = failure_from(field),
                  .why_accepted = field.text_or_empty("why"),
                  .replays = count_or_zero(field, "replays"),
                  .failed_replays = count_or_zero(field, "failed_replays"),
                  .seconds_to_investigate = seconds_or_zero(field, "seconds_to_investigate"),
                  .cpu_seconds_to_find = seconds_or_zero(field, "cpu_seconds_to_find"),
                  .reproduce = field.text_or_empty("reproduce"),
                  .is_known = field.is_true("known"),
                  .is_regressed = field.text_or_empty("status") == "regressed",
                  .times_fixed = count_or_zero(field, "times_fixed"),
                  .sanitizer = field.text_or_empty("sanitizer"),
                  .device = field.text_or_empty("device"),
                  .call = field.text_or_empty("call")};
  // The id becomes the name of a folder that is written to, so it must not lead anywhere else.
  if (finding.id.empty() || finding.id.size() > NAME_MAX || finding.id.starts_with('.') ||
      finding.id.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    field["id"].refuse("must be a plain file name");
  }
  for (const JsonField& failure : items_or_none(field, "also"))
    finding.also.push_back(failure_from(failure));
  for (const JsonField& name : items_or_none(field, "input_names"))
    finding.names.inputs.push_back(name.text());
  if (field.has("location")) finding.location = frame_from(field["location"]);
  if (field.has("region")) finding.rule = rule_from(field["region"]);
  if (field.has("rule_check")) {
    for (const auto& [name, count] : check_counts)
      finding.rule_check.*count = count_or_zero(field["rule_check"], name);
  }
  // A missing case file is not an error. People keep findings.json without its folders, and it is
  // still enough to recognize most findings.
  const Path case_file = folder / field.text_or_empty("case");
  std::error_code is_gone;
  if (is_regular_file(case_file, is_gone)) finding.smallest = read_case_file(case_file);
  if (is_directory(folder / finding.folder(), is_gone))
    finding.stored_in = folder / finding.folder();

  for (const JsonField& scope : items_or_none(field, "scopes"))
    finding.scopes.push_back(scope_from(scope));
  if (!field.has("scopes")) add_missing_scopes(finding);
  for (const JsonField& entry : items_or_none(field, "baseline"))
    finding.baseline.push_back(entry.text());
  return finding;
}

}  // namespace

std::string findings_text(const RunResults& results) {
  Json file = {
      {"version", findings_version}, {"targets", Json::array()}, {"findings", Json::array()}};
  for (const TargetSummary& target : results.targets) file["targets"].push_back(json_of(target));
  for (const auto& [name, list] : finding_lists) {
    for (const Finding& finding : results.*list) file[name].push_back(json_of(finding));
  }
  for (const RunRecord& run : results.runs) file["runs"].push_back(json_of(run));
  for (const FileCoverage& coverage : results.line_coverage)
    file["line_coverage"].push_back(json_of(coverage));
  return json_text(file, 2) + "\n";
}

void write_findings_file(const Path& out, const RunResults& results) {
  write_file(out / "findings.json", findings_text(results));
}

RunResults read_findings_file(const Path& file_or_folder) {
  const Path path = std::filesystem::is_directory(file_or_folder) ? file_or_folder / "findings.json"
                                                                  : file_or_folder;
  const Json content = read_json_file(path);
  const JsonField file(content, path.string());
  file.check_version(findings_version);
  RunResults results;
  for (const JsonField& target : items_or_none(file, "targets"))
    results.targets.push_back(target_from(target));
  for (const JsonField& coverage : items_or_none(file, "line_coverage"))
    results.line_coverage.push_back(coverage_from(coverage));
  for (const JsonField& run : items_or_none(file, "runs")) results.runs.push_back(run_from(run));
  // A file that lists no runs counts as one run, whose id is the hash of its contents.
  if (results.runs.empty())
    results.runs.push_back({fmt::format("{:016x}", stable_hash(json_text(content)))});
  ElementCount count(path);
  for (const auto& [name, list] : finding_lists) {
    if (list != &RunResults::findings && !file.has(name)) continue;
    for (const JsonField& finding : file[name].items()) {
      Finding& read = (results.*list).emplace_back(finding_from(finding, path.parent_path()));
      read.is_fixed = list == &RunResults::fixed || list == &RunResults::fixed_earlier;
      if (read.is_fixed || read.is_regressed) read.times_fixed = std::max(read.times_fixed, 1);
      count.add(read.smallest);
    }
  }
  return results;
}

bool is_from_a_run(const Path& file) {
  try {
    const Json content = read_json_file(file);
    return content.contains("version") && content.contains("findings") &&
           (content.contains("runs") ||
            content.contains(Json::json_pointer("/targets/0/unreached")));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace shapefuzz
