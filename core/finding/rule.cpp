#include "core/finding/rule.hpp"

#include "support/text/words.hpp"

namespace shapefuzz {

std::string Rule::text() const {
  std::vector<std::string> parts;
  for (const std::vector<Clause>& clauses : alternatives) {
    std::vector<std::string> texts;
    texts.reserve(clauses.size());
    for (const Clause& clause : clauses) texts.push_back(clause.text);
    const std::string all = clauses.empty() ? "always" : join(texts, " and ");
    parts.push_back(alternatives.size() > 1 && clauses.size() > 1 ? "(" + all + ")" : all);
  }
  return join(parts, " or ");
}

}  // namespace shapefuzz
