// Gives a graph's tensors guarded memory, and computes it on the CPU.
#pragma once

#include "kernels/ggml/graph.hpp"

namespace kernels::ggml {

inline constexpr int max_threads = 3;

// Leaves the results in the call's outputs, whose shapes must be theirs.
void compute(Call& call, ggml_context* context, const Graph& graph, const Results& results);

// The same as C++, up to where the results are ready.
std::string source_to_compute(Call& call, const Results& results);

}  // namespace kernels::ggml
