// Registers tables of ggml's operators as targets.
//
// ggml's only documentation is ggml.h, so what an operator accepts is taken from that and from the
// CPU backend's source. A signature lists the types that the operator's kernels dispatch on, and
// has `strided` unless ggml asserts that the tensor is contiguous. ggml does not promise to check
// its input, so no signature declares `validates`.
#pragma once

#include <functional>
#include <initializer_list>

#include "kernels/ggml/graph.hpp"

namespace kernels::ggml {

// Adds an operator's nodes to the graph. It is never given a case with invalid shapes.
using Builder = std::function<Results(Graph&, Call&)>;

using Unary = Named<ggml_tensor* (*)(ggml_context*, ggml_tensor*)>;

struct Row {
  std::string signature;
  Builder build;
  const char* form = "";
  // Variants in addition to `threads` and `cpu_kernels`, which every operator has.
  const char* variants = "";
};

bool register_rows(std::initializer_list<Row> rows);

// Chooses between an operator's two functions, by whether the case runs in place.
template <class Function>
Function placed(Call& call, Function out_of_place, Function in_place) {
  return is_in_place(call) ? in_place : out_of_place;
}
#define PLACED(call, function) placed(call, NAMED(function), NAMED(function##_inplace))

}  // namespace kernels::ggml
