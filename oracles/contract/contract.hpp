// Defines a target's contract: its signature, checked against the operator that it names. The
// contract is the set of cases that the target promises to handle.
//
// Inputs are identified by their position among the operator's inputs. Where a function also takes
// `count`, that is the case's number of inputs, which matters for variadic operators.
#pragma once

#include <optional>
#include <string>

#include "core/signature/symbols.hpp"
#include "oracles/framework/operator.hpp"
#include "oracles/gradients/backward_pass.hpp"

namespace shapefuzz {

// What a target provides besides its kernel and signature.
struct Capabilities {
  bool infers_shapes = false;
  bool has_device = false;
  // The target has a reference of its own. Its operator is then built from the signature, even if a
  // built-in one has the same name.
  bool has_own_reference = false;
  // That reference is a second kernel, or is a check of properties. Otherwise it is arithmetic.
  bool has_reference_kernel = false;
  bool has_check = false;
};

// An output that shares its memory with an input, so that the kernel runs in place.
struct Alias {
  std::size_t output = 0;
  std::size_t input = 0;
  bool is_optional = false;

  // Whether the case has the input, and the output has its type and shape. An invalid case has no
  // output types, so for it the first condition is enough.
  bool is_possible(const Case& c, OutputTypes outputs) const {
    return c.has_input(input) &&
           (output >= outputs.size() ||
            outputs[output] == static_cast<const TensorType&>(c.input(input)));
  }
};

class Contract {
 public:
  // Parses and checks the signature. Throws SignatureError for a mistake in it.
  explicit Contract(const std::string& signature, Capabilities capabilities = {});
  Contract(Signature signature, Capabilities capabilities);
  Contract(const Contract&) = delete;
  Contract& operator=(const Contract&) = delete;

  const Signature& signature() const { return signature_; }
  const Declarations& declared() const { return signature_.declarations; }
  const Operator& op() const { return *op_; }
  const SymbolSpace& symbols() const { return symbols_; }
  const Capabilities& capabilities() const { return capabilities_; }

  // For the contract of a backward pass, these return that pass and the contract of its forward
  // pass. Otherwise they return null.
  const BackwardPass* backward() const { return backward_.get(); }
  const Contract* forward() const { return forward_.get(); }
  // Whether an input's type follows from the other inputs, as that of `dy` does in a backward pass.
  bool is_derived(std::size_t position) const {
    return backward_ && position >= backward_->forward_count();
  }
  // Whether the oracle computes the input's values, since it is an output of the forward pass.
  bool is_computed(std::size_t position) const {
    return is_derived(position) && tensor_at(position)->role == Role::forward_output;
  }

  // A signature gives an input as a tensor, as `name=value`, or not at all. These two return the
  // spec for the first and the second form, and null if the input is not in that form.
  const TensorSpec* tensor_at(std::size_t position) const;
  const AttributeSpec* parameter_at(std::size_t position) const;
  // Returns the number of input positions. It is 0 for `Op(*)`, where the number depends on the
  // case.
  std::size_t input_count() const { return positions_.size(); }
  // Returns the attribute's spec, or null if the signature leaves it at its default.
  const AttributeSpec* attribute(std::string_view name) const;
  // Returns the dtypes that both the operator and the signature allow for an input.
  DTypeSet dtypes_at(std::size_t position, std::size_t count) const;
  // Returns the group of inputs with which this one shares its dtype. An input written with the
  // same float types as the first input joins the first's group, even if the operator would let
  // them differ.
  TypeGroup group_at(std::size_t position, std::size_t count) const;

  Name input_name(std::size_t position, std::size_t count) const;
  Name output_name(std::size_t index) const;
  // These say how a tensor may lie in memory.
  const View& input_view(std::size_t position) const;
  const View& output_view(std::size_t index) const;
  // Whether the case has a view that the signature does not promise, and so may be refused.
  bool has_optional_view(const Case& c) const;
  bool is_optional_view(const Case& c, std::size_t position) const;
  // Returns how many outputs the target writes, when the operator produces `given`.
  std::size_t output_count(std::size_t given) const;
  // Whether a case for which the operator produces `given` outputs fits the signature. A signature
  // may leave out trailing outputs, unless the operator's are variadic.
  bool suits_outputs(std::size_t given) const;
  // Returns the aliases in the order that the signature states them.
  const std::vector<Alias>& aliases() const { return aliases_; }
  // Returns the position of the input whose memory the output shares in this case, if any.
  std::optional<std::size_t> aliased_input(const Case& c, std::size_t output) const;
  // Marks the outputs that run in place: those that the signature requires to, and the optional
  // ones for which `is_wanted` is true. Returns false if one of them does not match its input's
  // type and shape.
  bool place_outputs(Case& c, OutputTypes outputs,
                     const std::function<bool(const Alias&)>& is_wanted) const;

  // Returns the case's symbols in the signature's order.
  Buffer<int64_t> symbol_values(const Case& c) const;
  void set_symbols(Case& c, SymbolValues values) const;

  // Whether the target may be given a case of this validity. A case that needs validation goes only
  // to a target that declares `validates`.
  bool takes(const Validity& validity) const {
    return !validity.needs_validation || declared().validates;
  }

 private:
  struct Position {
    const TensorSpec* tensor = nullptr;
    const AttributeSpec* parameter = nullptr;
  };

  const Operator* make_operator();
  void check_variants() const;
  void place_attributes();
  void place_inputs();
  void check_types() const;
  void check_outputs();
  void resolve_aliases();

  Signature signature_;
  Capabilities capabilities_;
  std::vector<Position> positions_;
  Operator own_op_;
  std::unique_ptr<const Contract> forward_;
  std::unique_ptr<const BackwardPass> backward_;
  const Operator* op_;
  SymbolSpace symbols_;
  std::vector<Alias> aliases_;
};

}  // namespace shapefuzz
