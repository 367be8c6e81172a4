// Splits PTX into statements. The text is an asm statement's, or the body of a function.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz::cudasim {

// Thrown for PTX that is not simulated. The emitter catches it, and emits a call that stops the run
// and names the instruction.
struct UnsupportedPtx : std::exception {};

struct PtxOperand {
  bool is_address = false;
  bool is_list = false;       // The results or the arguments of a call.
  bool is_predicate = false;  // Whether its first term was declared as .pred.
  // The parts of an operand such as `a`, `a|p`, `{a, b}`, `(a, b)`, `[a+4]` or `[a, {b, c}]`. A
  // term is `$n` for the asm's nth operand, `#n` for a declared register or variable, or else a
  // special register, a number, a label or a symbol of the module. It may start with `!`.
  std::vector<std::string> terms;
};

// A variable in memory, or a parameter.
struct PtxVariable {
  std::string name;
  std::string space;  // Such as "shared" or "param".
  std::string type;   // Of an element, such as "b8".
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  bool is_external = false;
  std::vector<std::string> initial_values;
};

// Parses a declaration such as `.shared .align 4 .b8 tile[128]`.
PtxVariable parse_variable(std::string_view text);

struct PtxStatement {
  // A label is a statement of its own, and so is the declaration of a variable, whose one operand
  // is the variable's term.
  std::string label;
  std::optional<PtxVariable> variable;
  std::string guard;  // The term after `@`, if any.
  std::string opcode;
  std::vector<PtxOperand> operands;
};

// Use one parser for a whole function, since an asm statement may use registers that an earlier one
// declared.
class PtxParser {
 public:
  std::vector<PtxStatement> parse(std::string_view text);

 private:
  void declare(std::string_view names, bool are_predicates = false);
  PtxStatement declare_variable(std::string_view text);
  PtxStatement parse_statement(std::string_view text) const;
  PtxOperand parse_operand(std::string_view text) const;
  std::string resolve(std::string_view term) const;

  // Declares one register, or `count` registers as in `r<count>`, whose key in a scope is "r<".
  struct Declaration {
    int number = 0;
    std::uint32_t count = 0;
  };

  std::vector<std::map<std::string, Declaration, std::less<>>> scopes_{1};
  std::set<int> predicates_;  // By the numbers of their declarations.
  int declarations_ = 0;
};

}  // namespace shapefuzz::cudasim
