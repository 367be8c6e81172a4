// What the dotted words of a PTX opcode mean.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cudasim/instruction.hpp"
#include "cudasim/matrix.hpp"

namespace shapefuzz::cudasim {

// Each word is taken by the code that understands it. One that is left over makes the instruction
// unsupported, so none is ever silently ignored.
class PtxOpcode {
 public:
  explicit PtxOpcode(std::string_view text);

  const std::string& name() const { return name_; }
  bool take(std::string_view word);
  // The position among `choices` of the first word that is one of them.
  std::optional<int> take_one_of(std::initializer_list<std::string_view> choices);
  // Words that make no difference in the simulator.
  void drop(std::initializer_list<std::string_view> words);
  void drop_cache_hints();
  bool take_space_is_shared();
  // From a word such as m16n8k16.
  MatrixProduct take_matrix_shape();

  struct Type {
    Scalar scalar;
    int lanes;
  };
  std::optional<Type> take_type();
  Type require_type();

  // Takes every remaining word, as for the arithmetic instruction `name`.
  Instruction take_arithmetic(std::string_view name);
  void finish() const;

 private:
  std::string name_;
  std::vector<std::string> words_;
};

}  // namespace shapefuzz::cudasim
