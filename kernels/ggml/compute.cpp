#include "kernels/ggml/compute.hpp"

#include <fmt/format.h>
#include <ggml-cpu.h>

#include <algorithm>
#include <map>
#include <memory>

#include "kernels/ggml/assertions.hpp"

namespace kernels::ggml {
namespace {

constexpr int max_nodes = 32;

// Owns the guarded blocks of one computation.
class Memory {
 public:
  void* allocate(std::size_t bytes) { return blocks_.emplace_back(new_block(bytes)).get(); }

  // A direct convolution asks for 16 MB whatever its size, and poisoning that for each case would
  // take most of the time. So large work buffers are kept: one for each count of threads.
  void* allocate_work(std::size_t bytes) {
    static std::map<std::size_t, Block> kept;
    if (bytes < std::size_t{16} << 20) return allocate(bytes);
    if (kept.contains(bytes)) return kept.at(bytes).get();
    if (kept.size() == max_threads) kept.clear();
    return kept.emplace(bytes, new_block(bytes)).first->second.get();
  }

 private:
  std::vector<Block> blocks_;
};

// ggml would otherwise make a pool for each call, and lose it when an assertion is caught.
ggml_threadpool* thread_pool() {
  static ggml_threadpool* const pool = [] {
    ggml_threadpool_params settings = ggml_threadpool_params_default(max_threads);
    settings.poll = 0;
    return ggml_threadpool_new(&settings);
  }();
  return pool;
}

bool uses_reference_kernels(Call& call) { return call.attr_text("cpu_kernels") == "reference"; }

bool has_type_of(const TensorView& output, const ggml_tensor* result) {
  return result->type == type_of(output.dtype).value;
}

class Computation {
 public:
  Computation(Call& call, ggml_context* context, const Graph& graph, const Results& results)
      : call_(call),
        context_(context),
        graph_(graph),
        results_(results),
        nodes_(ggml_new_graph_custom(context, max_nodes, false)) {
    for (const Node& result : results) ggml_build_forward_expand(nodes_, result.tensor);
  }

  // Runs the graph on one thread and into scratch memory. This triggers any assertion while it can
  // still be caught, before the real run on several threads.
  void rehearse() {
    const CatchAssertions catching(call_);
    place_inputs();
    if (is_in_place(call_)) owner_of(results_[0].tensor)->data = nullptr;
    run(1);
  }

  void perform(int threads) {
    place_inputs();
    for (int index = is_in_place(call_) ? 1 : 0; index < results_.size(); ++index) {
      if (has_type_of(call_.output(index), results_[index].tensor))
        owner_of(results_[index].tensor)->data = call_.output(index).data;
    }
    run(threads);
    for (int index = 0; index < results_.size(); ++index) {
      const TensorView& output = call_.output(index);
      const ggml_tensor* result = results_[index].tensor;
      if (has_type_of(output, result)) continue;
      std::copy_n(static_cast<const std::int32_t*>(result->data), output.elements,
                  static_cast<std::int64_t*>(output.data));
    }
  }

 private:
  static ggml_tensor* owner_of(ggml_tensor* tensor) {
    return tensor->view_src == nullptr ? tensor : tensor->view_src;
  }

  template <class Visit>
  void for_each_tensor(const Visit& visit) {
    for (ggml_tensor* tensor = ggml_get_first_tensor(context_); tensor != nullptr;
         tensor = ggml_get_next_tensor(context_, tensor))
      visit(*tensor);
  }

  void place_inputs() {
    for_each_tensor([](ggml_tensor& tensor) { tensor.data = nullptr; });
    for (const Graph::Input& input : graph_.inputs()) input.tensor->data = input.data;
  }

  void run(int threads) {
    for_each_tensor([&](ggml_tensor& tensor) {
      if (tensor.view_src != nullptr)
        tensor.data = static_cast<char*>(tensor.view_src->data) + tensor.view_offs;
      if (tensor.data == nullptr) tensor.data = memory_.allocate(ggml_nbytes(&tensor));
    });
    ggml_cplan plan = ggml_graph_plan(nodes_, threads, thread_pool());
    plan.use_ref = uses_reference_kernels(call_);
    if (plan.work_size > 0)
      plan.work_data = static_cast<std::uint8_t*>(memory_.allocate_work(plan.work_size));
    const ggml_status status = ggml_graph_compute(nodes_, &plan);
    if (status != GGML_STATUS_SUCCESS) call_.reject(ggml_status_to_string(status));
  }

  Call& call_;
  ggml_context* context_;
  const Graph& graph_;
  const Results& results_;
  ggml_cgraph* nodes_;
  Memory memory_;
};

}  // namespace

void compute(Call& call, ggml_context* context, const Graph& graph, const Results& results) {
  Computation computation(call, context, graph, results);
  if (const int threads = call.attr<int>("threads"); threads > 1) {
    computation.rehearse();
    computation.perform(threads);
  } else {
    const CatchAssertions catching(call);
    computation.perform(1);
  }
}

std::string source_to_compute(Call& call, const Results& results) {
  std::string source = R"(
for (ggml_tensor* t = ggml_get_first_tensor(ctx); t; t = ggml_get_next_tensor(ctx, t)) {
  if (t->view_src) t->data = (char*)t->view_src->data + t->view_offs;
  if (!t->data) t->data = allocate<char>(ggml_nbytes(t));
}
ggml_cgraph* graph = ggml_new_graph(ctx);
)";
  for (const Node& result : results)
    source += fmt::format("ggml_build_forward_expand(graph, {});\n", name_of(result));
  return fmt::format(R"({}ggml_cplan plan = ggml_graph_plan(graph, /*n_threads=*/{}, nullptr);
{}plan.work_data = allocate<uint8_t>(plan.work_size);
ggml_graph_compute(graph, &plan);
)",
                     source, call.attr("threads"),
                     uses_reference_kernels(call) ? "plan.use_ref = true;\n" : "");
}

}  // namespace kernels::ggml
