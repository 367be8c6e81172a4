#include "core/formats/finding_json.hpp"

#include <array>
#include <cmath>

#include "core/formats/finding_migration.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

constexpr std::array<std::string_view, 4> test_names = {"==", "!=", ">=", "<="};

// In CrashType's order.
const std::vector<std::string> crash_type_names = {"other", "bad-address", "stack-overflow",
                                                   "out-of-memory", "too-many-tasks"};

std::size_t index_in(const std::vector<std::string>& names, const JsonField& field,
                     const char* what) {
  const auto found = std::ranges::find(names, field.text());
  if (found == names.end())
    field.refuse(std::string("unknown ") + what + "; " + suggest(field.text(), names));
  return found - names.begin();
}

double error_from(const JsonField& field) {
  if (field.value() == "inf") return INFINITY;
  if (field.number() < 0) field.refuse("cannot be negative");
  return field.number();
}

Clause clause_from(const JsonField& field) {
  const auto* test = std::find(test_names.begin(), test_names.end(), field["test"].text());
  if (test == test_names.end()) field["test"].refuse("unknown test");
  const bool is_category = field["value"].value().is_string();
  const bool is_version_1 = !field.has("feature") && field.has("trait");
  const Clause clause{
      .feature = field[is_version_1 ? "trait" : "feature"].text(),
      .test = static_cast<Clause::Test>(test - test_names.begin()),
      .value = is_category ? 0 : field["value"].integer(),
      .modulus = field.has("modulus") ? field["modulus"].integer_within(0, INT64_MAX) : 0,
      .text = field["text"].text(),
      .category = is_category ? field["value"].text() : ""};
  return is_version_1 ? migrate_clause(clause) : clause;
}

}  // namespace

Json json_of(const Frame& frame) {
  return {{"function", frame.function},
          {"file", frame.file},
          {"line", frame.line},
          {"column", frame.column}};
}

Frame frame_from(const JsonField& field) {
  return {field["function"].text(), field["file"].text(),
          static_cast<int>(field["line"].integer_within(0, INT32_MAX)),
          static_cast<int>(field["column"].integer_within(0, INT32_MAX))};
}

Json json_of(const Failure& failure) {
  Json object = {{"kind", name_of(failure.kind)}, {"message", failure.message}};
  if (failure.site) object["site"] = json_of(*failure.site);
  if (!failure.source_line.empty()) object["source_line"] = failure.source_line;
  if (failure.caller) object["caller"] = json_of(*failure.caller);
  if (failure.other_site) object["other_site"] = json_of(*failure.other_site);
  if (failure.crash_type != CrashType::other)
    object["crash_type"] = crash_type_names[static_cast<int>(failure.crash_type)];
  if (!failure.reason.empty()) object["reason"] = failure.reason;
  if (failure.is_in_shape_inference) object["in_shape_inference"] = true;
  if (failure.error > 0)
    object["error"] = std::isinf(failure.error) ? Json("inf") : Json(failure.error);
  if (failure.wrong_elements > 0) object["wrong_elements"] = failure.wrong_elements;
  return object;
}

Json json_of(const Rule& rule) {
  Json alternatives = Json::array();
  for (const std::vector<Clause>& clauses : rule.alternatives) {
    alternatives.push_back(Json::array());
    for (const Clause& clause : clauses) {
      alternatives.back().push_back(
          {{"feature", clause.feature},
           {"test", test_names[static_cast<int>(clause.test)]},
           {"value", clause.category.empty() ? Json(clause.value) : Json(clause.category)},
           {"text", clause.text}});
      if (clause.modulus != 0) alternatives.back().back()["modulus"] = clause.modulus;
    }
  }
  return alternatives;
}

Failure failure_from(const JsonField& field) {
  Failure failure{.kind = static_cast<FailureKind>(
                      index_in(failure_kind_names(), field["kind"], "kind of finding")),
                  .message = field.text_or_empty("message"),
                  .source_line = field.text_or_empty("source_line"),
                  .reason = field.text_or_empty("reason")};
  if (field.has("crash_type"))
    failure.crash_type =
        static_cast<CrashType>(index_in(crash_type_names, field["crash_type"], "type of crash"));
  failure.is_in_shape_inference = field.is_true("in_shape_inference");
  if (field.has("error")) failure.error = error_from(field["error"]);
  if (field.has("wrong_elements"))
    failure.wrong_elements = field["wrong_elements"].integer_within(0, INT64_MAX);
  if (field.has("site")) failure.site = frame_from(field["site"]);
  if (field.has("caller")) failure.caller = frame_from(field["caller"]);
  if (field.has("other_site")) failure.other_site = frame_from(field["other_site"]);
  return failure;
}

Json json_of(const Scope& scope) {
  Json object = json_of(scope.symptom);
  object.erase("message");
  object.erase("wrong_elements");
  if (scope.is_whole_kind) object["whole_kind"] = true;
  object["where"] = scope.region.text();
  object["region"] = json_of(scope.region);
  return object;
}

Scope scope_from(const JsonField& field) {
  return {failure_from(field), rule_from(field["region"]), field.is_true("whole_kind")};
}

Rule rule_from(const JsonField& field) {
  Rule rule;
  for (const JsonField& clauses : field.items()) {
    rule.alternatives.emplace_back();
    for (const JsonField& clause : clauses.items())
      rule.alternatives.back().push_back(clause_from(clause));
  }
  return rule;
}

}  // namespace shapefuzz
