// Holds a parsed signature, such as "Softmax(x: f32[rows, cols], axis=-1) -> y", which states the
// cases that a kernel promises to handle. docs/signatures.md has the grammar. Nothing here knows
// any operator: oracles/contract/contract.hpp checks a signature against the operator that it
// names.
//
// Each `offset` is a position in the signature's text, for error messages.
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

// A mistake in a signature, with its position in the text.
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

// The range in `in low..high` or `in low..=high`.
struct ValueRange {
  Number low;
  Number high;
  bool includes_high = false;
};

struct TensorSpec {
  Name name;
  std::size_t offset = 0;
  bool optional = false;
  // This is empty for an output whose type is not written.
  DTypeSet dtypes;
  // This is absent for `[...]`, and for an output whose shape is not written.
  std::optional<std::vector<Expression>> dims;
  std::optional<ValueRange> range;
  bool finite = false;
  bool strided = false;
  bool unaligned = false;
  // Whether the shape is written `[...]`.
  bool has_any_shape = false;

  // Returns the values that `range` and `finite` allow, for one dtype and these symbols.
  ValueLimits limits(DType dtype, SymbolValues symbols) const;
};

// One of the values that an attribute may have: `axis=0|1` has two options.
struct AttributeOption {
  std::variant<Expression, double, Name, std::vector<Expression>> value;

  // Returns the value, or nothing if an expression overflows or divides by zero.
  std::optional<Attribute> evaluate(SymbolValues symbols) const;
};

struct AttributeSpec {
  Name name;
  std::size_t offset = 0;
  std::vector<AttributeOption> options;  // This is empty for `*`, which allows any value.
};

// An output that shares its memory with an input: `y over x`, or for the first output,
// `with in_place` or `with maybe_in_place`.
struct AliasSpec {
  std::size_t output = 0;
  // The input's name. It is empty if the signature means the first input.
  Name input;
  std::size_t offset = 0;
  // Whether only some cases run in place.
  bool is_optional = false;
  // Whether a user's reference finds the input's values in the output, as the kernel does.
  bool starts_with_input = false;
};

// The flags that follow `with` in a signature. docs/signatures.md says what each means.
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
  // The values are all integers or all words. The first is the usual one.
  std::vector<Attribute> values;
  // Whether the other values are so costly that few cases get them.
  bool is_seldom = false;
  // Whether a process's first call fixes the value, as with a library's choice of instruction set.
  bool is_per_process = false;
};

struct Signature {
  std::string text;
  Name op;
  std::size_t op_offset = 0;
  // For `Op(*)`, the spec that applies to every input.
  std::optional<TensorSpec> every_input;
  std::vector<TensorSpec> inputs;
  std::vector<AttributeSpec> attributes;
  std::vector<TensorSpec> outputs;
  std::vector<AliasSpec> aliases;
  std::vector<Name> symbols;
  std::vector<Condition> conditions;
  Declarations declarations;
  // The position in the text of each declaration that is present.
  std::map<std::string, std::size_t> declaration_offsets;
  std::vector<VariantSpec> variants;

  // Whether shapes come from the operator's generator and not from symbols.
  bool has_free_shapes() const { return every_input || (!inputs.empty() && !inputs.front().dims); }
};

// Says whether an operator's attribute takes a word. The parser cannot otherwise tell that the
// value in `mode=reflect` is a word, while that in `group=g` is a symbol.
using TakesWord = bool (*)(std::string_view op, std::string_view attribute);

// Parses the text, or throws SignatureError.
Signature parse_signature(const std::string& text, TakesWord takes_word);

// Returns the shape for these symbols, or nothing if a dim is negative or cannot be computed.
std::optional<Shape> evaluate_shape(const std::vector<Expression>& dims, SymbolValues symbols);

}  // namespace shapefuzz
