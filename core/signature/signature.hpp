// Holds a parsed signature, such as "Softmax(x: f32[rows, cols], axis=-1) -> y", which states the
// cases that a kernel promises to handle. docs/signatures.md has the grammar. Nothing here knows
// any operator: oracles/contract/contract.hpp checks a signature against the operator that it
// names.
//
// Each `offset` is a position in the signature's text, for error messages.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/case/case.hpp"
#include "core/case/value_constraint.hpp"
#include "core/signature/expression.hpp"
#include "core/signature/view.hpp"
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

// What an input is to the operator. All but the first are inputs of a backward pass only.
enum class Role : std::uint8_t {
  given,
  // An output of the forward pass. The oracle computes its values.
  forward_output,
  // The gradient that comes back for one of those outputs.
  output_gradient,
  // What an input's gradient is added to.
  accumulator,
};

struct TensorSpec {
  Name name;
  std::size_t offset = 0;
  bool optional = false;
  // This is empty for an output whose type is not written.
  DTypeSet dtypes;
  // This is absent for `[...]`, and for an output whose shape is not written.
  std::optional<std::vector<Expression>> dims;
  // Whether the shape is written `[...]`.
  bool has_any_shape = false;
  View view;
  // Whether any word about the view is written, even if it is only `dense`.
  bool states_view = false;

  // These hold the words that limit an input's values.
  std::optional<ValueRange> range;
  bool finite = false;
  bool no_nan = false;
  IndexPromises::Distinct distinct = IndexPromises::Distinct::nowhere;
  bool sorted = false;
  // The -1 of `or -1`.
  std::optional<Expression> filler;
  // The n of `offsets(n)`.
  std::optional<Expression> offsets_total;

  Role role = Role::given;
  // In a backward pass: the tensor whose type and shape this one has, since it is its gradient.
  Name gradient_of;

  bool has_structure() const {
    return distinct != IndexPromises::Distinct::nowhere || sorted || filler || offsets_total;
  }
  bool may_hold_nan() const { return !range && !finite && !no_nan; }
  bool limits_values() const { return !may_hold_nan() || has_structure(); }

  // Returns the values that those words allow, for one dtype and these symbols.
  ValueLimits limits(DType dtype, SymbolValues symbols) const;
};

// One of the values that an attribute may have: `axis=0|1` has two options.
struct AttributeOption {
  // A RealRange is the `0.001..10` of `scale in 0.001..10`. Both of its ends are values of f32.
  std::variant<Expression, double, Name, std::vector<Expression>, RealRange> value;

  const RealRange* range() const { return std::get_if<RealRange>(&value); }

  // Returns the value, or nothing if an expression overflows or divides by zero. For a range, it is
  // the value nearest to 1.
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

// The error that `with error(...)` allows beyond the derived bound. docs/oracles.md defines each.
struct StatedError {
  double ulp = 0;
  double rel = 0;
  double abs = 0;
  double norm = 0;
  int64_t steps = 0;

  bool is_for_floats() const { return ulp > 0 || rel > 0 || abs > 0 || norm > 0; }
};

// The flags that follow `with` in a signature. docs/signatures.md says what each means.
struct Declarations {
  bool validates = false;
  bool narrow_accumulator = false;
  bool approximate = false;
  bool keeps_subnormals = false;
  bool tf32 = false;
  bool exact = false;
  StatedError error;
  int64_t overread_bytes = 0;
  // The target is meant to be checked for safety alone, so it needs no evidence on its values.
  bool safety_only = false;
  // The kernel can see each input's strides, so views are tried where the signature states none.
  bool views = false;
  // One call runs the forward pass and then the backward pass, and writes the outputs of both.
  bool autograd = false;
  // The kernel takes tensors whose offsets pass 32 bits.
  bool large = false;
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

// One `h in 8|56` after `typical`.
struct TypicalSizes {
  int symbol = 0;
  std::vector<int64_t> values;
  std::size_t offset = 0;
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
  std::vector<TypicalSizes> typical;
  Declarations declarations;
  // The position in the text of each declaration that is present.
  std::map<std::string, std::size_t> declaration_offsets;
  std::vector<VariantSpec> variants;
  // For a backward pass, the signature of its forward pass. `inputs` then has the forward inputs,
  // followed by those of other roles, and `outputs` has the gradients. With `autograd`, the
  // forward outputs are not inputs, and come before the gradients.
  std::shared_ptr<const Signature> forward;

  // Whether shapes come from the operator's generator and not from symbols.
  bool has_free_shapes() const { return every_input || (!inputs.empty() && !inputs.front().dims); }
};

// Says whether an operator's attribute takes a word. The parser cannot otherwise tell that the
// value in `mode=reflect` is a word, while that in `group=g` is a symbol.
using TakesWord = bool (*)(std::string_view op, std::string_view attribute);

// Parses the text, or throws SignatureError.
Signature parse_signature(const std::string& text, TakesWord takes_word);

// Returns the values of a float type from `low` to `high`. It is empty if `low` ends up higher.
RealRange reals_between(DType dtype, double low, double high, bool includes_high);

// Returns the shape for these symbols, or nothing if a dim is negative or cannot be computed.
std::optional<Shape> evaluate_shape(const std::vector<Expression>& dims, SymbolValues symbols);

}  // namespace shapefuzz
