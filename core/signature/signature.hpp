// What a kernel promises to handle, as written. docs/signatures.md has the grammar. Nothing here
// knows any operator: oracles/contract/contract.hpp checks a signature against the one it names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/case/case.hpp"
#include "core/case/value_constraint.hpp"
#include "core/signature/expression.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {

// A mistake, at a byte of the signature's text.
class SignatureError : public Error {
 public:
  SignatureError(std::size_t offset, const std::string& message)
      : Error(message), offset_(offset) {}
  std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

template <class... Args>
[[noreturn]] void refuse_at(std::size_t offset, fmt::format_string<Args...> format,
                            Args&&... args) {
  throw SignatureError(offset, fmt::format(format, std::forward<Args>(args)...));
}

using Number = std::variant<Expression, double>;

struct ValueRange {
  Number low;
  Number high;
  bool includes_high = false;
};

struct TensorSpec {
  Name name;
  std::size_t offset = 0;
  bool optional = false;
  // Empty for an output whose type is not written.
  DTypeSet dtypes;
  // Nothing for `[...]`, and for an output whose shape is not written.
  std::optional<std::vector<Expression>> dims;
  std::optional<ValueRange> range;
  bool finite = false;
  bool strided = false;
  bool unaligned = false;
  // Whether the shape is written `[...]`.
  bool has_any_shape = false;

  ValueLimits limits(DType dtype, SymbolValues symbols) const;
};

struct AttributeOption {
  std::variant<Expression, double, Name, std::vector<Expression>> value;

  std::optional<Attribute> evaluate(SymbolValues symbols) const;
};

struct AttributeSpec {
  Name name;
  std::size_t offset = 0;
  std::vector<AttributeOption> options;  // None for `*`.
};

// An output that shares its memory with an input: `y over x`, or for the first output,
// `with in_place` or `with maybe_in_place`.
struct AliasSpec {
  std::size_t output = 0;
  // Empty for the first input.
  Name input;
  std::size_t offset = 0;
  // Whether only some cases run in place.
  bool is_optional = false;
  // Whether a user's reference finds the input's values in the output, as the kernel does.
  bool starts_with_input = false;
};

struct Declarations {
  bool validates = false;
  bool narrow_accumulator = false;
  bool approximate = false;
  bool keeps_subnormals = false;
  int64_t overread_bytes = 0;
  // The target is meant to be checked for safety alone, so it needs no evidence on its values.
  bool safety_only = false;
};

// One way in which the call may differ while the answer must not: `threads=1|2|4`.
struct VariantSpec {
  Name name;
  std::size_t offset = 0;
  // All integers or all words. The first is the usual one.
  std::vector<Attribute> values;
  // The others cost so much that few cases get them.
  bool is_seldom = false;
  // It is settled by a process's first call, as a library's instruction set is.
  bool is_per_process = false;
};

struct Signature {
  std::string text;
  Name op;
  std::size_t op_offset = 0;
  // For `Op(*)`: what holds for every input.
  std::optional<TensorSpec> every_input;
  std::vector<TensorSpec> inputs;
  std::vector<AttributeSpec> attributes;
  std::vector<TensorSpec> outputs;
  std::vector<AliasSpec> aliases;
  std::vector<Name> symbols;
  std::vector<Condition> conditions;
  Declarations declarations;
  // Where each declaration that is there was written.
  std::map<std::string, std::size_t> declaration_offsets;
  std::vector<VariantSpec> variants;

  // Whether shapes come from the operator's generator and not from symbols.
  bool is_open() const { return every_input || (!inputs.empty() && !inputs.front().dims); }
};

// In `mode=reflect` the value is a word, and in `group=g` a symbol: only the operator can tell.
using TakesWord = bool (*)(std::string_view op, std::string_view attribute);

// Throws SignatureError.
Signature parse_signature(const std::string& text, TakesWord takes_word);

// Nothing if a dim is negative or cannot be computed.
std::optional<Shape> evaluate_shape(const std::vector<Expression>& dims, SymbolValues symbols);

}  // namespace shapefuzz
