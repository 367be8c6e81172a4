// Keeps the built-in operators, by name. operator.hpp declares these functions.

#include <algorithm>
#include <map>

#include "oracles/framework/formula.hpp"
#include "oracles/framework/operator.hpp"
#include "support/base/error.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::map<std::string_view, Operator>& registry() {
  static std::map<std::string_view, Operator> operators;
  return operators;
}

}  // namespace

bool register_operator(Operator op) {
  SHAPEFUZZ_ASSERT(op.draw && op.infer && (op.formula || op.reference));
  if (!op.reference) {
    op.reference = [formula = op.formula](const Case& c, OutputTypes out) {
      return evaluate(*formula, c, out);
    };
  }
  const std::string_view name = op.name;
  return registry().emplace(name, std::move(op)).second;
}

bool register_operators(std::initializer_list<Operator> family) {
  return std::ranges::all_of(family, register_operator);
}

std::vector<const Operator*> all_operators() {
  std::vector<const Operator*> operators;
  for (const auto& [name, op] : registry()) operators.push_back(&op);
  return operators;
}

const Operator* find_operator(std::string_view name) {
  const auto found = registry().find(name);
  return found == registry().end() ? nullptr : &found->second;
}

std::string unknown_operator(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& [known, op] : registry()) names.emplace_back(known);
  return fmt::format("unknown operator '{}'; {}", name, suggest(name, names));
}

}  // namespace shapefuzz
