#include "cudasim/lower/ptx_parser.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <tuple>

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;

constexpr StringRef spaces = " \t\r\n";

// Drops comments, and undoes LLVM's escapes: `${0:r}` is an operand, and `$$` a dollar sign.
std::string tidy(std::string text) {
  static const llvm::Regex noise(R"(//[^
]*|/\*([^*]|\*+[^*/])*\*+/|\$\$|\$\{:uid\})");
  static const llvm::Regex braced_operand(R"(\$\{([0-9]+)(:[a-z])?\})");
  while (noise.match(text)) text = noise.sub("", text);
  while (braced_operand.match(text)) text = braced_operand.sub("$\\1", text);
  return text;
}

}  // namespace

std::vector<PtxStatement> PtxParser::parse(std::string_view text) {
  static const llvm::Regex label("^([A-Za-z_%][A-Za-z0-9_]*) *:([^:]|$)");
  const std::string tidied = tidy(std::string(text));
  std::vector<PtxStatement> statements;
  llvm::SmallVector<StringRef> match;
  for (StringRef rest = tidied; !(rest = rest.ltrim(" \t\r\n;")).empty();) {
    if (rest.consume_front("{")) {
      scopes_.emplace_back();
    } else if (rest.consume_front("}")) {
      if (scopes_.size() > 1) scopes_.pop_back();
    } else if (label.match(rest, &match)) {
      statements.push_back({.label = match[1].str()});
      rest = rest.split(':').second;
    } else {
      StringRef statement;
      std::tie(statement, rest) = rest.split(';');
      if (statement.consume_front(".reg")) {
        declare(statement.substr(statement.find_first_of(spaces, statement.rfind('.'))));
      } else if (!statement.starts_with(".pragma")) {
        statements.push_back(parse_statement(statement));
      }
    }
  }
  return statements;
}

void PtxParser::declare(std::string_view names) {
  for (const StringRef declared : llvm::split(names, ',')) {
    const auto [name, range] = declared.trim().split('<');
    if (range.empty()) scopes_.back()[name.str()] = registers_++;
    int count = 0;
    range.rtrim('>').getAsInteger(10, count);
    for (int index = 0; index < count; ++index) {
      scopes_.back()[name.str() + std::to_string(index)] = registers_++;
    }
  }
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
    const bool bracketed = rest.front() == '{' || rest.front() == '[';
    const std::size_t end = rest.find(',', bracketed ? rest.find_first_of("}]") : 0);
    statement.operands.push_back(parse_operand(rest.substr(0, end).trim()));
    rest = rest.substr(end).substr(1);
  }
  return statement;
}

PtxOperand PtxParser::parse_operand(std::string_view text) const {
  PtxOperand operand;
  if (text.starts_with('{')) operand.form = PtxOperand::Form::vector;
  if (text.starts_with('[')) operand.form = PtxOperand::Form::address;
  llvm::SmallVector<StringRef> terms;
  llvm::SplitString(text, terms,
                    operand.form == PtxOperand::Form::address ? "[]+ \t" : "{},| \t\n");
  for (const StringRef term : terms) operand.terms.push_back(resolve(term));
  return operand;
}

std::string PtxParser::resolve(std::string_view term) const {
  if (term.starts_with('!')) return "!" + resolve(term.substr(1));
  for (const auto& scope : llvm::reverse(scopes_)) {
    const auto found = scope.find(term);
    if (found != scope.end()) return "#" + std::to_string(found->second);
  }
  return std::string(term);
}

}  // namespace shapefuzz::cudasim
