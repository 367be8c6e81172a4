// Gives a graph's tensors guarded memory, and computes it on the CPU.
#pragma once

#include "kernels/ggml/graph.hpp"

namespace kernels::ggml {

inline constexpr int max_threads = 3;

// Computes the graph into the call's outputs, which must have the results' shapes.
void compute(Call& call, ggml_context* context, const Graph& graph, const Results& results);

// Returns C++ source for a reproducer, which allocates the tensors and computes the graph.
std::string source_to_compute(Call& call, const Results& results);

}  // namespace kernels::ggml
