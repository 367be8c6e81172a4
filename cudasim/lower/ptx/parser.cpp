#include "cudasim/lower/ptx/parser.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>
#include <span>
#include <tuple>

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;

constexpr StringRef spaces = " \t\r\n";

// Drops comments and LLVM's escapes. The operand `${0:r}` becomes `$0`. `$$`, which stands for a
// dollar sign, and `${:uid}` are dropped.
std::string strip_comments_and_escapes(StringRef rest) {
  static const llvm::Regex braced_operand(R"(^\$\{([0-9]+)(:[a-z])?\}$)");
  std::string text;
  llvm::SmallVector<StringRef> match;
  while (!rest.empty()) {
    if (rest.starts_with("//")) {
      rest = rest.substr(rest.find('\n'));
    } else if (rest.consume_front("/*")) {
      rest = rest.split("*/").second;
    } else if (rest.starts_with("${") &&
               braced_operand.match(rest.take_front(rest.take_front(16).find('}') + 1), &match)) {
      text += "$" + match[1].str();
      rest = rest.drop_front(match[0].size());
    } else if (!rest.consume_front("$$") && !rest.consume_front("${:uid}")) {
      text += rest.front();
      rest = rest.drop_front();
    }
  }
  return text;
}

// Returns `name` if the text starts with `name:`, or else an empty string. A double colon is not a
// label, but part of an opcode such as `ld.shared::cta`.
StringRef leading_label(StringRef text) {
  const StringRef name = text.take_while([](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '%' || letter == '$';
  });
  const StringRef rest = text.drop_front(name.size()).ltrim(' ');
  return rest.starts_with(":") && !rest.starts_with("::") ? name : "";
}

// Makes the labels of a scope, and the branches to them, differ from those of any other. A compiler
// repeats an asm statement's labels wherever it inlines that.
void rename_labels(std::span<PtxStatement> scope, std::size_t number) {
  const std::string suffix = "@" + std::to_string(number);
  std::set<std::string> own;
  for (PtxStatement& statement : scope) {
    if (statement.label.empty() || statement.label.find('@') != std::string::npos) continue;
    own.insert(statement.label);
    statement.label += suffix;
  }
  for (PtxStatement& statement : scope) {
    if (!statement.opcode.starts_with("bra") || statement.operands.empty()) continue;
    for (std::string& target : statement.operands[0].terms) {
      if (own.contains(target)) target += suffix;
    }
  }
}

}  // namespace

PtxVariable parse_variable(std::string_view text) {
  PtxVariable variable;
  const auto [declaration, values] = StringRef(text).split('=');
  llvm::SmallVector<StringRef> words, initial;
  llvm::SplitString(declaration, words, " \t\r\n[]");
  llvm::SplitString(values, initial, " \t\r\n{},");
  variable.initial_values.assign(initial.begin(), initial.end());
  std::uint64_t count = 1, number = 0, element_bits = 0;
  for (StringRef word : words) {
    if (!word.getAsInteger(10, number)) {
      // A number is a dim after the name. After the type it is the alignment of what is pointed to.
      if (!variable.name.empty()) count *= number;
      if (variable.type.empty()) variable.alignment = number;
    } else if (!word.consume_front(".")) {
      variable.name = word;
    } else if (word == "v2" || word == "v4") {
      count *= word.back() - '0';
    } else if (llvm::Regex("^[bsuf][0-9]+$").match(word)) {
      variable.type = word;
      word.drop_front().getAsInteger(10, element_bits);
    } else if (variable.space.empty() &&
               llvm::is_contained({"global", "shared", "const", "local", "param"}, word)) {
      variable.space = word;
    }
    variable.is_external |= word == "extern";
  }
  if (declaration.contains("[]")) count = initial.size();
  variable.bytes = count * element_bits / 8;
  variable.alignment = std::max(variable.alignment, element_bits / 8);
  return variable;
}

std::vector<PtxStatement> PtxParser::parse(std::string_view text) {
  const std::string stripped = strip_comments_and_escapes(text);
  std::vector<PtxStatement> statements;
  // The first statement of each scope that this text has opened.
  std::vector<std::size_t> starts;
  for (StringRef rest = stripped; !(rest = rest.ltrim(" \t\r\n;")).empty();) {
    if (rest.consume_front("{")) {
      scopes_.emplace_back();
      starts.push_back(statements.size());
    } else if (rest.consume_front("}")) {
      if (scopes_.size() > 1) scopes_.pop_back();
      if (starts.empty()) continue;
      rename_labels(std::span(statements).subspan(starts.back()), declarations_++);
      starts.pop_back();
    } else if (const StringRef label = leading_label(rest); !label.empty()) {
      statements.push_back({.label = label.str()});
      rest = rest.split(':').second;
    } else {
      StringRef statement;
      std::tie(statement, rest) = rest.split(';');
      if (statement.consume_front(".reg")) {
        declare(statement.substr(statement.find_first_of(spaces, statement.rfind('.'))),
                statement.contains(".pred"));
      } else if (statement.starts_with(".local") || statement.starts_with(".shared") ||
                 statement.starts_with(".param")) {
        statements.push_back(declare_variable(statement));
      } else if (!statement.starts_with(".pragma") && !statement.starts_with(".callprototype")) {
        statements.push_back(parse_statement(statement));
      }
    }
  }
  return statements;
}

void PtxParser::declare(std::string_view names, bool are_predicates) {
  for (const StringRef declared : llvm::split(names, ',')) {
    const auto [name, range] = declared.trim().split('<');
    Declaration declaration{declarations_++};
    if (are_predicates) predicates_.insert(declaration.number);
    range.rtrim('>').getAsInteger(10, declaration.count);
    scopes_.back()[name.str() + (range.empty() ? "" : "<")] = declaration;
  }
}

PtxStatement PtxParser::declare_variable(std::string_view text) {
  const PtxVariable variable = parse_variable(text);
  declare(variable.name);
  return {.variable = variable, .operands = {{.terms = {resolve(variable.name)}}}};
}

PtxStatement PtxParser::parse_statement(std::string_view text) const {
  PtxStatement statement;
  StringRef rest = text;
  if (rest.consume_front("@")) {
    StringRef guard;
    std::tie(guard, rest) = llvm::getToken(rest);
    statement.guard = resolve(guard);
  }
  rest = rest.ltrim();
  statement.opcode = rest.substr(0, rest.find_first_of(" \t\r\n[{$")).str();
  rest = rest.drop_front(statement.opcode.size());

  while (!(rest = rest.trim()).empty()) {
    const bool bracketed = rest.front() == '{' || rest.front() == '[' || rest.front() == '(';
    const std::size_t end = rest.find(',', bracketed ? rest.find_first_of("}])") : 0);
    statement.operands.push_back(parse_operand(rest.substr(0, end).trim()));
    rest = rest.substr(end).substr(1);
  }
  return statement;
}

PtxOperand PtxParser::parse_operand(std::string_view text) const {
  PtxOperand operand{.is_address = text.starts_with('['), .is_list = text.starts_with('(')};
  llvm::SmallVector<StringRef> terms;
  llvm::SplitString(text, terms, operand.is_address ? "[]{},+ \t\n" : "{}(),| \t\n");
  for (const StringRef term : terms) operand.terms.push_back(resolve(term));
  StringRef first = operand.terms.empty() ? "" : StringRef(operand.terms[0]).ltrim('!');
  int number = 0;
  operand.is_predicate =
      first.consume_front("#") && !first.consumeInteger(10, number) && predicates_.contains(number);
  return operand;
}

// Replaces a declared register's name with `#n`, where n numbers its declaration, so that registers
// of one name in different scopes stay apart. Register i of a range such as `r<16>` becomes `#n_i`.
// Any other name is kept.
std::string PtxParser::resolve(std::string_view term) const {
  const StringRef name = StringRef(term).ltrim('!');
  const std::string sign = (term.size() - name.size()) % 2 == 1 ? "!" : "";
  for (const auto& scope : llvm::reverse(scopes_)) {
    if (const auto found = scope.find(std::string_view(name)); found != scope.end())
      return sign + "#" + std::to_string(found->second.number);
    // r12 may be the thirteenth of r<16>, or the third of r1<4>.
    std::uint32_t index = 0;
    for (std::size_t digits = 1;
         digits < name.size() && digits < 10 && !name.take_back(digits).getAsInteger(10, index);
         ++digits) {
      const auto found = scope.find(name.drop_back(digits).str() + "<");
      if (found != scope.end() && index < found->second.count)
        return sign + "#" + std::to_string(found->second.number) + "_" + std::to_string(index);
    }
  }
  return sign + name.str();
}

}  // namespace shapefuzz::cudasim
