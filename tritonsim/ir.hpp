// Holds a Triton kernel's TTIR, as read from MLIR's generic form. In that form every operation has
// the same syntax:
//
//   %y = "arith.addf"(%a, %b) <{fastmath = ...}> : (f32, f32) -> f32 loc(#loc7)
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <shapefuzz/dtype.hpp>

namespace shapefuzz::tritonsim {

// Thrown for anything that is not simulated. It ends the run, and is not a finding.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A line of the user's Python.
struct Site {
  std::string file;
  int line = 0;
  int column = 0;
};

using Dims = std::vector<std::int64_t>;

struct Type {
  // TTIR's integers have no sign, and are all given the signed type. A pointer has its target's.
  DType dtype = DType::i32;
  bool is_pointer = false;
  // This is empty for a scalar.
  Dims dims;
  // The type's text, if it is one that is not simulated.
  std::string unknown;

  std::int64_t elements() const {
    std::int64_t count = 1;
    for (const std::int64_t dim : dims) count *= dim;
    return count;
  }
};

struct Definition {
  std::string name;
  Type type;
};

struct Operation;

struct Block {
  std::string label;
  std::vector<Definition> arguments;
  std::vector<Operation> operations;
};

using Region = std::vector<Block>;

struct Operation {
  std::string name;
  std::vector<Definition> results;
  std::vector<std::string> operands;
  std::vector<std::string> successors;
  // Each attribute's text, such as "1 : i32".
  std::map<std::string, std::string> attributes;
  std::vector<Region> regions;
  Site site;

  // These read an attribute that must be present.
  std::int64_t integer(const std::string& attribute) const;
  Dims integers(const std::string& attribute) const;
  std::string text(const std::string& attribute) const;
  // Whether the attribute is present, and is not `false`.
  bool flag(const std::string& attribute) const;
};

// Returns the module's operation. Throws Unsupported if the text is not in generic form.
Operation parse_module(const std::string& text);

}  // namespace shapefuzz::tritonsim
