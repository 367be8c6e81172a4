#include "core/finding_json.hpp"

#include <array>

#include "core/words.hpp"

namespace shapefuzz {
namespace {

constexpr std::array<std::string_view, 4> test_names = {"==", "!=", ">=", "<="};

Clause clause_from(const JsonField& field) {
  const auto* test = std::find(test_names.begin(), test_names.end(), field["test"].text());
  if (test == test_names.end()) field["test"].refuse("unknown test");
  return {field["trait"].text(), static_cast<Clause::Test>(test - test_names.begin()),
          field["value"].integer(),
          field.has("modulus") ? field["modulus"].integer_within(0, INT64_MAX) : 0,
          field["text"].text()};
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
  if (failure.other_site) object["other_site"] = json_of(*failure.other_site);
  return object;
}

Json json_of(const Rule& rule) {
  Json alternatives = Json::array();
  for (const std::vector<Clause>& clauses : rule.alternatives) {
    alternatives.push_back(Json::array());
    for (const Clause& clause : clauses) {
      alternatives.back().push_back({{"trait", clause.trait},
                                     {"test", test_names[static_cast<int>(clause.test)]},
                                     {"value", clause.value},
                                     {"text", clause.text}});
      if (clause.modulus != 0) alternatives.back().back()["modulus"] = clause.modulus;
    }
  }
  return alternatives;
}

Failure failure_from(const JsonField& field) {
  const std::vector<std::string> kinds = failure_kind_names();
  const auto kind = std::ranges::find(kinds, field["kind"].text());
  if (kind == kinds.end())
    field["kind"].refuse("unknown kind of finding; " + suggest(field["kind"].text(), kinds));
  Failure failure{.kind = static_cast<FailureKind>(kind - kinds.begin()),
                  .message = field.text_or_empty("message"),
                  .source_line = field.text_or_empty("source_line")};
  if (field.has("site")) failure.site = frame_from(field["site"]);
  if (field.has("other_site")) failure.other_site = frame_from(field["other_site"]);
  return failure;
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
