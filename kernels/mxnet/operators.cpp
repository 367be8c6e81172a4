// Lists and registers the operators of MXNet that are tested, under their ONNX names.
//
// Names that start with _np are those behind mxnet.numpy. `maybe_in_place` marks an operator that
// registers FInplaceOption. Shape inference must refuse invalid shapes ("Inconsistencies in the
// known shapes will cause an error to be raised", says Symbol.infer_shape), but only `take` with
// mode="raise" promises to check values.

#include <utility>

#include "kernels/mxnet/backend.hpp"
#include "kernels/mxnet/translations.hpp"

namespace kernels::mxnet {
namespace {

using shapefuzz::Call;

struct Row {
  // FLOAT, GEMM and NUMBER stand for lists of types.
  const char* signature;
  Describe describe;
  Variants variants = {};
  const char* form = "";
};

constexpr std::pair<std::string_view, std::string_view> type_lists[] = {
    {"FLOAT", "f16|f32|f64"},
    // "FP16 gemm on cpu not implemented!", says linalg_impl.h.
    {"GEMM", "f32|f64"},
    {"NUMBER", "f16|f32|f64|i8|i32|i64|u8"},
};

// A parameter that is one of ONNX's integer attributes under another name.
struct Renamed {
  const char* theirs;
  const char* ours;
};

Describe op(const char* name, std::vector<Renamed> renamed = {}, std::vector<Parameter> fixed = {},
            int arrays = INT32_MAX) {
  return [=, renamed = std::move(renamed), fixed = std::move(fixed)](Call& call) {
    Invocation invocation{name, fixed, arrays};
    for (const auto& [theirs, ours] : renamed) {
      if (call.has(ours)) invocation.parameters.push_back(integer(theirs, call.attr(ours)));
    }
    return invocation;
  };
}

Describe activation(const char* type) { return op("Activation", {}, {word("act_type", type)}); }

Invocation leaky_relu(Call& call) {
  return {"LeakyReLU", {real("slope", call.attr<double>("alpha"))}};
}

Invocation concatenation(Call& call) {
  return {"concat", {integer("dim", call.attr("axis")), integer("num_args", call.input_count())}};
}

constexpr Renamed same_axis = {"axis", "axis"};
constexpr Variants onednn = {.onednn = true};
constexpr Variants any_index = {.index_type = true};

// A row has `narrow_accumulator` if MXNet documents that it sums in the input's type: cumsum in its
// own page, and the others in env_var.md, unless MXNET_SAFE_ACCUMULATION is set.
const Row rows[] = {
    // clang-format off
    {"Abs(*) with maybe_in_place", op("_npi_absolute")},
    {"Add(*) with maybe_in_place", op("_npi_add")},
    {"ArgMax(data: NUMBER[...], axis=*, keepdims=*) -> y", argmax},
    {"AveragePool(x: FLOAT[...], kernel_shape=*, strides=*, pads=*, ceil_mode=*, count_include_pad=*) -> y", average_pooling, onednn},
    {"BatchNormalization(x: f32|f64[...], scale: f32|f64[...], bias: f32|f64[...], mean: f32|f64[...], var: f32|f64[...], epsilon=*) -> y", batch_norm, onednn},
    {"Cast(*)", cast},
    {"Concat(*)", concatenation, onednn},
    {"Conv(x: GEMM[...], w: GEMM[...], bias?: GEMM[...], kernel_shape=*, strides=*, pads=*, dilations=*, group=*) -> y", convolution, onednn},
    {"ConvTranspose(x: GEMM[...], w: GEMM[...], bias?: GEMM[...], kernel_shape=*, strides=*, pads=*, dilations=*, group=*, output_padding=*) -> y", deconvolution, onednn},
    {"CumSum(x: f16|f32|f64|i32|i64[...], axis=*) -> y with narrow_accumulator", op("_np_cumsum", {same_axis}, {}, 1)},
    {"DepthToSpace(x: NUMBER[...], blocksize=*) -> y", op("depth_to_space", {{"block_size", "blocksize"}})},
    {"Div(*) with maybe_in_place", op("broadcast_div")},
    {"Equal(*)", op("_npi_equal")},
    {"Erf(*) with maybe_in_place", op("erf")},
    {"Exp(*) with maybe_in_place", op("_npi_exp")},
    {"Gather(*)", op("take", {same_axis}, {word("mode", "wrap")}), any_index},
    {"Gather(data: NUMBER[...], indices: i32|i64[...] in 0..2147483647, axis=*) -> y with validates", op("take", {same_axis}, {word("mode", "raise")}), any_index, "raise"},
    {"Gelu(x: FLOAT[...]) -> y with maybe_in_place", op("LeakyReLU", {}, {word("act_type", "gelu")}), onednn},
    {"Gemm(a: GEMM[m, k], b: GEMM[n, k], c?: GEMM[n], transB=1) -> y", fully_connected, onednn},
    {"LayerNormalization(x: FLOAT[...], scale: FLOAT[...], bias: FLOAT[...], epsilon=*) -> y with maybe_in_place, narrow_accumulator", layer_norm, {.accumulation = true}},
    {"LeakyRelu(*) with maybe_in_place", leaky_relu, onednn},
    {"Less(*)", op("_npi_less")},
    {"Log(*) with maybe_in_place", op("_npi_log")},
    {"LogSoftmax(*) with maybe_in_place, narrow_accumulator", op("log_softmax", {same_axis}), {.onednn = true, .accumulation = true}},
    {"MatMul(a: GEMM[...], b: GEMM[...]) -> y", op("_npi_matmul")},
    {"Max(a: NUMBER[...], b: NUMBER[...]) -> y with maybe_in_place", op("_npi_maximum")},
    {"MaxPool(x: FLOAT[...], kernel_shape=*, strides=*, pads=*, ceil_mode=*) -> y", max_pooling, onednn},
    {"Mod(a: i8|i32|i64|u8[...], b: i8|i32|i64|u8[...]) -> y with maybe_in_place", op("_npi_mod")},
    {"Mul(*) with maybe_in_place", op("_npi_multiply")},
    {"Pad(x: FLOAT[n, c, h, w], pads=[0, 0, top, left, 0, 0, bottom, right], mode=constant|edge|reflect) -> y", pad},
    {"ReduceMax(*)", reduction("_np_max")},
    {"ReduceMean(*)", mean},
    {"ReduceProd(*)", reduction("_np_prod")},
    {"ReduceSum(*)", reduction("_np_sum")},
    {"Relu(x: FLOAT[...]) -> y with maybe_in_place", activation("relu"), onednn},
    {"Reshape(*)", reshape, onednn},
    {"Round(*) with maybe_in_place", op("_npi_around")},
    {"SequenceLast(*)", on_sequences("SequenceLast"), any_index},
    {"SequenceMask(*) with maybe_in_place", on_sequences("SequenceMask"), any_index},
    {"SequenceReverse(*)", on_sequences("SequenceReverse"), any_index},
    {"Sigmoid(*) with maybe_in_place", activation("sigmoid"), onednn},
    {"Slice(*)", slice, onednn},
    {"Softmax(*) with maybe_in_place, narrow_accumulator", op("softmax", {same_axis}), {.onednn = true, .accumulation = true}},
    {"Softplus(*) with maybe_in_place", activation("softrelu"), onednn},
    {"Tile(*)", tile},
    {"TopK(x: NUMBER[...], k=*, axis=*, largest=*, sorted=*) -> values, indices", topk},
    {"Transpose(*)", transposition, onednn},
    {"Where(*)", op("_npi_where")},
    // clang-format on
};

std::string spelled_out(std::string signature) {
  for (const auto& [name, types] : type_lists) replace_all(signature, name, types);
  return signature;
}

bool register_rows() {
  static std::deque<OperatorBackend> backends;
  for (const Row& row : rows) {
    OperatorBackend& backend = backends.emplace_back(row.describe, row.variants);
    shapefuzz::register_backend_inference(
        register_operator(backend, spelled_out(row.signature) + " " + backend.varying(), row.form),
        shapefuzz::Inference::complete);
  }
  warm_up();
  return true;
}

[[maybe_unused]] const bool is_registered = register_rows();

}  // namespace
}  // namespace kernels::mxnet
