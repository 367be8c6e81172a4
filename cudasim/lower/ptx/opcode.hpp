// Decodes a PTX opcode such as `add.rn.f32`, which is a name followed by dotted words.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cudasim/abi.hpp"
#include "cudasim/instruction.hpp"
#include "cudasim/matrix.hpp"

namespace shapefuzz::cudasim {

// The code that understands a word takes it, which removes it from the opcode. finish() refuses an
// opcode with words left over, so that none is silently ignored.
class PtxOpcode {
 public:
  explicit PtxOpcode(std::string_view text);

  const std::string& name() const { return name_; }
  // Removes `word`, and returns whether it was there.
  bool take(std::string_view word);
  // Takes the first of `choices` that is present, and returns its index in `choices`.
  std::optional<int> take_one_of(std::initializer_list<std::string_view> choices);
  // Removes words that make no difference in the simulator.
  void drop(std::initializer_list<std::string_view> words);
  void drop_cache_hints();
  bool take_space_is_shared();
  // The scope is the device if none is named.
  Scope take_scope();
  // Returns the format if one of the words is a pair of 8-bit floats.
  std::optional<Fp8Format> find_fp8_format() const;
  // Takes a word such as m16n8k16, and returns a product with only its dimensions filled in.
  MatrixProduct take_matrix_shape();

  struct Type {
    Scalar scalar;
    int lanes;
  };
  std::optional<Type> take_type();
  Type require_type();

  // Decodes all remaining words as those of the arithmetic instruction `name`.
  Instruction take_arithmetic(std::string_view name);
  // Throws UnsupportedPtx if any word has not been taken.
  void finish() const;

 private:
  std::string name_;
  std::vector<std::string> words_;
};

}  // namespace shapefuzz::cudasim
