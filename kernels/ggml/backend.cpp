#include "kernels/ggml/backend.hpp"

#include <fmt/format.h>
#include <ggml-cpu.h>

#include <utility>

#include "kernels/ggml/assertions.hpp"
#include "kernels/ggml/compute.hpp"

namespace kernels::ggml {
namespace {

// Returns a cleared context, which holds tensors' descriptions but none of their data.
ggml_context* empty_context() {
  static ggml_context* const context = ggml_init({.mem_size = 1 << 16, .no_alloc = true});
  ggml_reset(context);
  return context;
}

// Returns the tensor's shape in ONNX's order. ggml always has 4 dims, so leading 1s are dropped
// down to the expected rank. Rank 5 occurs only for a 3-D convolution, where ggml merges the batch
// and the channels into one dim.
DimList shape_of(const ggml_tensor& tensor, Ints expected) {
  DimList shape(std::rbegin(tensor.ne), std::rend(tensor.ne));
  while (shape.size() > expected.size() && shape.front() == 1) shape.erase(shape.begin());
  if (expected.size() > GGML_MAX_DIMS && shape.front() == expected[0] * expected[1]) {
    shape.front() = expected[1];
    shape.insert(shape.begin(), expected[0]);
  }
  return shape;
}

std::string source_of_shape(Node node, Ints expected) {
  std::vector<std::string> dims;
  dims.reserve(expected.size());
  for (std::int64_t axis = 0; axis < expected.size(); ++axis) {
    dims.push_back(expected.size() > GGML_MAX_DIMS && axis < 2
                       ? std::to_string(expected[axis])
                       : fmt::format("{}->ne[{}]", name_of(node), expected.size() - 1 - axis));
  }
  return fmt::format("{{{}}}", fmt::join(dims, ", "));
}

// Returns the C++ type of an output in a reproducer. It differs from ours only for indices, which
// are i32 in ggml.
const char* element_type(Call& call, int output) {
  const DType dtype = call.output(output).dtype;
  return dtype == DType::i64 && dtype != call.input(0)->dtype ? "int32_t" : info_of(dtype).cpp_name;
}

shapefuzz::NativeCall program_of(const Graph& graph, const std::string& ending) {
  return {.heading = "#include <ggml-cpu.h>\n#include <ggml.h>\n" + graph.heading(),
          .body =
              "ggml_set_abort_callback(refused);\n"
              "ggml_context* ctx = ggml_init({1 << 20, nullptr, /*no_alloc=*/true});\n" +
              graph.source() + ending};
}

class OperatorBackend final : public shapefuzz::Backend {
 public:
  explicit OperatorBackend(Builder build) : build_(std::move(build)) {}

  const char* version() override {
    static const std::string text = fmt::format("ggml {}", ggml_version());
    return text.c_str();
  }

  void run(Call& call) override {
    ggml_context* context = empty_context();
    Graph graph(call, context);
    compute(call, context, graph, build_and_state_shapes(graph, call));
  }

  void infer_shapes(Call& call) override {
    if (!call.has_output_shapes()) call.unsupported("invalid shapes have no translation");
    Graph graph(call, empty_context());
    build_and_state_shapes(graph, call);
  }

  void write_call(Call& call, shapefuzz::NativeCall& source) override {
    Graph graph(call, nullptr);
    Results results = build_(graph, call);
    // A reproducer checks only dense outputs, and the input may be a view.
    if (is_in_place(call)) results[0] = graph.add(NAMED(ggml_cont), results[0]);
    std::string ending = source_to_compute(call, results);
    for (int index = 0; index < results.size(); ++index) {
      ending += fmt::format("answer({}, ({}*){}->data, {});\n", index, element_type(call, index),
                            name_of(results[index]),
                            source_of_shape(results[index], call.output(index).shape));
    }
    source = program_of(graph, ending);
  }

  void write_inference(Call& call, shapefuzz::NativeCall& source) override {
    Graph graph(call, nullptr);
    const Results results = build_(graph, call);
    std::string ending;
    for (int index = 0; index < results.size(); ++index) {
      ending += fmt::format("answer_shape({}, {});\n", index,
                            source_of_shape(results[index], call.output(index).shape));
    }
    source = program_of(graph, ending);
  }

 private:
  Results build_and_state_shapes(Graph& graph, Call& call) {
    const CatchAssertions catching(call);
    Results results = build_(graph, call);
    for (int index = 0; index < results.size(); ++index)
      call.set_output_shape(index, shape_of(*results[index].tensor, call.output(index).shape));
    return results;
  }

  Builder build_;
};

}  // namespace

bool register_rows(std::initializer_list<Row> rows) {
  static std::deque<OperatorBackend> backends;
  // Fill ggml's lookup tables now, so that each forked worker does not have to.
  ggml_cpu_init();
  for (const Row& row : rows) {
    const char* name = register_operator(
        backends.emplace_back(row.build),
        fmt::format("{} varying {}{}threads=1|2|{}, cpu_kernels=fast|reference seldom",
                    row.signature, row.variants, *row.variants == '\0' ? "" : ", ", max_threads),
        row.form);
    shapefuzz::register_backend_inference(name, shapefuzz::Inference::partial);
  }
  return true;
}

}  // namespace kernels::ggml
