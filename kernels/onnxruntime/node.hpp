// A case as the one node of a model, which is what both the adapter and its reproducers build.
#pragma once

#include <optional>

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
  // Null for one that is left out.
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
  // Whether other cases can have the same model.
  bool is_general() const { return !declares_shapes && first_constant >= inputs.size(); }
  // Equal for general nodes that have the same model.
  std::string key() const;
};

// With the case's variants, and its attributes and inputs as opset 23 has them.
Node node_of(shapefuzz::Call& call);

inline std::string output_name(std::size_t index) { return "out" + std::to_string(index); }

}  // namespace kernels::onnxruntime
