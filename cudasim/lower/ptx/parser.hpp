// Splits inline PTX into statements.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz::cudasim {

// Thrown for PTX that is not simulated. The statement is lowered to a stop that names it.
struct UnsupportedPtx : std::exception {};

struct PtxOperand {
  bool is_address = false;
  // `a`, `a|p`, `{a, b}` or `[a+4]`. A term is `$n` for the asm's nth operand, `#n` for a declared
  // register, a special register, a number or a label. It may start with `!`.
  std::vector<std::string> terms;
};

struct PtxStatement {
  std::string label;  // A label is a statement of its own.
  std::string guard;  // The term after `@`, if any.
  std::string opcode;
  std::vector<PtxOperand> operands;
};

// One for each function, since an asm statement may use registers that an earlier one declared.
class PtxParser {
 public:
  std::vector<PtxStatement> parse(std::string_view text);

 private:
  void declare(std::string_view names);
  PtxStatement parse_statement(std::string_view text) const;
  PtxOperand parse_operand(std::string_view text) const;
  std::string resolve(std::string_view term) const;

  // One register, or the `count` of `r<count>`, which is filed under "r<".
  struct Declaration {
    int number = 0;
    std::uint32_t count = 0;
  };

  std::vector<std::map<std::string, Declaration, std::less<>>> scopes_{1};
  int declarations_ = 0;
};

}  // namespace shapefuzz::cudasim
