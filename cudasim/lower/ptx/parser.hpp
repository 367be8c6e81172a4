// Splits inline PTX into statements.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz::cudasim {

// Thrown for PTX that is not simulated. The emitter catches it, and emits a call that stops the run
// and names the instruction.
struct UnsupportedPtx : std::exception {};

struct PtxOperand {
  bool is_address = false;
  // The parts of an operand of the form `a`, `a|p`, `{a, b}` or `[a+4]`. A term is `$n` for the
  // asm's nth operand, `#n` for a declared register, or else a special register, a number or a
  // label. It may start with `!`.
  std::vector<std::string> terms;
};

struct PtxStatement {
  std::string label;  // A label is a statement of its own.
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
  void declare(std::string_view names);
  PtxStatement parse_statement(std::string_view text) const;
  PtxOperand parse_operand(std::string_view text) const;
  std::string resolve(std::string_view term) const;

  // Declares one register, or `count` registers as in `r<count>`, whose key in a scope is "r<".
  struct Declaration {
    int number = 0;
    std::uint32_t count = 0;
  };

  std::vector<std::map<std::string, Declaration, std::less<>>> scopes_{1};
  int declarations_ = 0;
};

}  // namespace shapefuzz::cudasim
