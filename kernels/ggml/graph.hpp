// Wraps the construction of a ggml graph, so that the same calls either build the graph or write
// the C++ source that would, for a reproducer.
#pragma once

#include <ggml.h>

#include <array>
#include <memory>

#include "kernels/common/adapter.hpp"

namespace kernels::ggml {

using shapefuzz::Call;
using shapefuzz::DType;
using shapefuzz::Ints;
using shapefuzz::TensorView;

// One of ggml's functions or constants, and how a reproducer spells it.
template <class T>
struct Named {
  const char* name;
  T value;
};
#define NAMED(identifier) (Named<std::decay_t<decltype(identifier)>>{#identifier, identifier})

// Identifies a tensor in the graph. A default Node stands for an omitted optional tensor. Operators
// must not read a shape from `tensor`, which is null while source is being written.
struct Node {
  int number = -1;
  ggml_tensor* tensor = nullptr;
};

// Holds one number for each of ggml's four dims, innermost first, which is the reverse of ONNX's
// order.
using Dims = std::array<std::int64_t, GGML_MAX_DIMS>;

// Converts an ONNX shape. Declines the case if it has more than four dims.
Dims dims_of(Call& call, Ints shape);
Named<ggml_type> type_of(DType dtype);
std::string name_of(Node node);

// Guarded memory.
using Block = std::unique_ptr<void, void (*)(void*)>;
Block new_block(std::size_t bytes);

class Graph {
 public:
  struct Input {
    ggml_tensor* tensor;
    void* data;
  };

  // If `context` is null, the graph only writes source, and never calls ggml.
  Graph(Call& call, ggml_context* context) : call_(call), context_(context) {}

  // Calls function(context, arguments...).
  template <class... Parameters, class... Arguments>
  Node add(Named<ggml_tensor* (*)(ggml_context*, Parameters...)> function, Arguments... arguments) {
    Node node{node_count_++};
    if (context_ != nullptr) {
      node.tensor = function.value(context_, static_cast<Parameters>(value_of(arguments))...);
    } else {
      source_ += "ggml_tensor* " + name_of(node) + " = " + function.name + "(ctx";
      ((source_ += ", " + text_of(arguments)), ...);
      source_ += ");\n";
    }
    return node;
  }

  // Like `add`, for a function whose last four parameters are the entries of `dims`.
  template <class Function, class Argument>
  Node add_4d(Function function, Argument first, const Dims& dims) {
    return add(function, first, dims[0], dims[1], dims[2], dims[3]);
  }

  // Adds one of the case's inputs, as a view if it is strided.
  Node input(int index);
  // Adds a dense input, reshaped to `dims`.
  Node input(int index, const Dims& dims);
  // Adds a matrix of one of ggml's block types, made of two inputs: its values and their scales.
  Node blocks(int values, int scales);
  // Casts a node from the type of the case's first input to f32.
  Node widened(Node node);
  // ggml's models keep weights in 16 bits and activations in f32, so many kernels have a path for
  // that mixture. This widens `node` if the case's variant says so.
  Node as_activations(Node node);
  // Casts a node from f32 to the type of the case's output.
  Node narrowed(Node node);
  // Removes a dim of 1 by moving it outermost, where it is not part of the rank.
  Node without_dim(Node node, int dim);

  const std::vector<Input>& inputs() const { return inputs_; }
  // A reproducer has the heading before its main function, and the source inside it.
  const std::string& heading() const { return heading_; }
  const std::string& source() const { return source_; }

 private:
  template <class T>
  static T value_of(T number) {
    return number;
  }
  template <class T>
  static T value_of(Named<T> constant) {
    return constant.value;
  }
  static ggml_tensor* value_of(Node node) { return node.tensor; }

  template <class T>
  static std::string text_of(T number) {
    return std::to_string(number);
  }
  template <class T>
  static std::string text_of(Named<T> constant) {
    return constant.name;
  }
  static std::string text_of(bool flag) { return flag ? "true" : "false"; }
  static std::string text_of(float number) { return cpp_real(number); }
  static std::string text_of(Node node) { return name_of(node); }

  Call& call_;
  ggml_context* context_;
  int node_count_ = 0;
  std::vector<Input> inputs_;
  std::vector<Block> packed_;
  std::string heading_;
  std::string source_;
};

// Holds a node for each of the operator's outputs. Each is dense, unless it was computed in place,
// and has the output's type, except that ggml's indices are i32.
using Results = std::vector<Node>;

}  // namespace kernels::ggml
