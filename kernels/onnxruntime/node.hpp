// Describes a case as the single node of an ONNX model, which both the adapter and its reproducers
// build.
#pragma once

#include "kernels/common/adapter.hpp"

namespace kernels::onnxruntime {

struct Attribute {
  std::string name;
  shapefuzz::AttributeView::Type type = shapefuzz::AttributeView::Type::integer;
  std::int64_t integer = 0;
  float real = 0;
  std::string text;
  DimList integers;
};

struct Node {
  std::string op;
  int opset = 23;
  // An omitted optional input is null.
  std::vector<const shapefuzz::TensorView*> inputs;
  std::vector<Attribute> attributes;
  std::vector<shapefuzz::DType> outputs;

  // Inputs from this one on are initializers.
  std::size_t first_constant = SIZE_MAX;
  bool declares_shapes = false;
  std::string optimization = "none";

  bool is_fed(std::size_t input) const {
    return inputs[input] != nullptr && input < first_constant;
  }
  // Returns whether the model has no shapes or constants in it, so that other cases can share it.
  bool is_general() const { return !declares_shapes && first_constant >= inputs.size(); }
  // Returns a cache key, which is equal for general nodes that have the same model.
  std::string key() const;
};

// Returns the node for a case and its variants, with attributes and inputs in the form of opset 23.
Node node_of(shapefuzz::Call& call);

inline std::string output_name(std::size_t index) { return "out" + std::to_string(index); }

}  // namespace kernels::onnxruntime
