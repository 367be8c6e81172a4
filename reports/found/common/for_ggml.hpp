// Sets ggml up for its reproducers, and computes their graphs.
#pragma once

#include <ggml-cpu.h>
#include <ggml.h>

#include "checks.hpp"

inline ggml_context* ctx = nullptr;

inline ggml_tensor* holding(void* data, ggml_tensor* tensor) {
  tensor->data = data;
  return tensor;
}

// Gives memory to every tensor that has none, and computes `result` on the CPU.
inline void compute(ggml_tensor* result, int threads) {
  for (ggml_tensor* t = ggml_get_first_tensor(ctx); t; t = ggml_get_next_tensor(ctx, t)) {
    if (t->view_src) t->data = static_cast<char*>(t->view_src->data) + t->view_offs;
    if (!t->data) t->data = allocate<char>(ggml_nbytes(t));
  }
  ggml_cgraph* graph = ggml_new_graph(ctx);
  ggml_build_forward_expand(graph, result);
  ggml_cplan plan = ggml_graph_plan(graph, threads, nullptr);
  plan.work_data = allocate<uint8_t>(plan.work_size);
  ggml_graph_compute(graph, &plan);
}

int main() {
  // ggml refuses a call by failing an assertion, and throws nothing.
  ggml_set_abort_callback(refused);
  ctx = ggml_init({1 << 20, nullptr, /*no_alloc=*/true});
  reproduce();
  puts("no fault");
}
