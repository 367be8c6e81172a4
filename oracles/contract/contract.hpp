// A signature, checked against its operator: the set of cases that a target promises to handle.
#pragma once

#include <optional>
#include <string>

#include "core/signature/symbols.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// What a target has besides its signature.
struct Capabilities {
  bool infers_shapes = false;
  bool has_device = false;
  // Then its operator is the user's own, even if one of ours has that name.
  bool has_own_reference = false;
};

// An output that shares its memory with the input at a position.
struct Alias {
  std::size_t output = 0;
  std::size_t input = 0;
  bool is_optional = false;

  // The output must have the input's type and shape. An invalid case has no outputs.
  bool is_possible(const Case& c, OutputTypes outputs) const {
    return c.has_input(input) &&
           (output >= outputs.size() ||
            outputs[output] == static_cast<const TensorType&>(c.input(input)));
  }
};

class Contract {
 public:
  // Throws SignatureError.
  explicit Contract(const std::string& signature, Capabilities capabilities = {});
  Contract(const Contract&) = delete;
  Contract& operator=(const Contract&) = delete;

  const Signature& signature() const { return signature_; }
  const Declarations& declared() const { return signature_.declarations; }
  const Operator& op() const { return *op_; }
  const SymbolSpace& symbols() const { return symbols_; }
  const Capabilities& capabilities() const { return capabilities_; }

  // How the signature gives the input at a position: as a tensor, as `name=value`, or not at all.
  const TensorSpec* tensor_at(std::size_t position) const;
  const AttributeSpec* parameter_at(std::size_t position) const;
  // The number of positions that the signature fills, which for `Op(*)` is not fixed.
  std::size_t input_count() const { return positions_.size(); }
  // Null for an attribute that keeps its default.
  const AttributeSpec* attribute(std::string_view name) const;
  // The types that both the operator and the signature allow at a position, of `count`.
  DTypeSet dtypes_at(std::size_t position, std::size_t count) const;
  // Inputs written with the same choice of float types as the first have its type, even where the
  // operator would let them differ.
  TypeGroup group_at(std::size_t position, std::size_t count) const;

  Name input_name(std::size_t position, std::size_t count) const;
  Name output_name(std::size_t index) const;
  // Of the outputs that the operator gives, those that the target writes.
  std::size_t output_count(std::size_t given) const;
  // Whether a case of which the operator gives this many outputs has those of the signature.
  bool suits_outputs(std::size_t given) const;
  // In the order of the signature's.
  const std::vector<Alias>& aliases() const { return aliases_; }
  // The position of the input whose memory an output has in this case, if any.
  std::optional<std::size_t> input_under(const Case& c, std::size_t output) const;
  // Makes the case run in place wherever the signature demands it, and where it is optional, if
  // `is_wanted` says so. Returns false if an output cannot take its input's place.
  bool place_outputs(Case& c, OutputTypes outputs,
                     const std::function<bool(const Alias&)>& is_wanted) const;

  Buffer<int64_t> symbol_values(const Case& c) const;
  void set_symbols(Case& c, SymbolValues values) const;

  // A parameter input that holds `value`, or nothing if the value does not suit it.
  std::optional<Tensor> parameter_tensor(const Case& c, std::size_t position,
                                         const Attribute& value) const;

  // Whether the target is given a case with this ruling.
  bool takes(const Validity& validity) const {
    return !validity.needs_validation || declared().validates;
  }

 private:
  struct Position {
    const TensorSpec* tensor = nullptr;
    const AttributeSpec* parameter = nullptr;
  };

  void check_variants() const;
  void place_attributes();
  void place_inputs();
  void check_types() const;
  void check_outputs();
  void resolve_aliases();

  Signature signature_;
  Operator own_op_;
  const Operator* op_;
  SymbolSpace symbols_;
  Capabilities capabilities_;
  std::vector<Position> positions_;
  std::vector<Alias> aliases_;
};

}  // namespace shapefuzz
