// Lists and registers the operators that are tested on oneDNN's CPU engine, under their ONNX names.
//
// No signature declares `validates`, since the developer guide's "API" page promises only "limited
// input validation".

#include "kernels/onednn/machine.hpp"
#include "kernels/onednn/translations.hpp"
#include "kernels/onednn/values.hpp"

namespace kernels::onednn {
namespace {

using Translation = std::function<Plan(Call&)>;

class OperatorBackend final : public shapefuzz::Backend {
 public:
  explicit OperatorBackend(Translation translate) : translate_(std::move(translate)) {}

  void run(Call& call) override {
    set_up_machine(call);
    decline_nan(call);
    onednn::run(call, translate_(call));
  }

  const char* version() override {
    static const std::string text = fmt::format("oneDNN {}.{}.{}", dnnl::version()->major,
                                                dnnl::version()->minor, dnnl::version()->patch);
    return text.c_str();
  }

  void write_call(Call& call, shapefuzz::NativeCall& source) override {
    source = reproducer_of(call, translate_(call));
  }

 private:
  Translation translate_;
};

// These are the `with` and `varying` clauses that each family of primitives appends to a signature.
const std::string formats = "given|channels_last|blocked8|blocked16";
const std::string layouts = "dnnl_source=" + formats + ", dnnl_destination=matching|row_major";
const std::string implementations = ", dnnl_implementation=first|second|last seldom";
const std::string forward = ", dnnl_propagation=inference|training" + implementations;

const std::string for_pooling = "varying " + layouts + forward;
const std::string for_same_dims = "with maybe_in_place " + for_pooling;
const std::string for_reduction = "varying " + layouts + implementations;
const std::string for_select = for_reduction + ", dnnl_second_source=alike|given|any";
const std::string for_binary = "with maybe_in_place " + for_select;
const std::string for_copy = "varying dnnl_source=" + formats + ", dnnl_target=" + formats;
const std::string factors = "varying dnnl_source=given|any, dnnl_weights=given|any";
const std::string for_matmul = factors + implementations;
// The fast kernels take only weights in a format of their own.
const std::string for_convolution =
    "varying dnnl_source=any|" + formats +
    ", dnnl_weights=any|given, dnnl_destination=matching|row_major" + forward;

#define ALGORITHM(name) (Algorithm{algorithm::name, "algorithm::" #name})

Translation eltwise_by(const Algorithm& kind, float alpha = 0, float beta = 0) {
  return [=](Call& call) { return eltwise(call, kind, alpha, beta); };
}
Translation binary_by(const Algorithm& kind, int bits = exact_bits) {
  return [=](Call& call) { return binary(call, kind, bits); };
}
Translation reduction_by(const Algorithm& kind) {
  return [=](Call& call) { return reduction(call, kind); };
}
Translation softmax_by(const Algorithm& kind) {
  return [=](Call& call) { return softmax(call, kind); };
}

struct Row {
  // register_rows expands placeholders such as `{float}` and `{view}`.
  const char* signature;
  std::string clauses;
  Translation translate;
  const char* form = "";
};

// The types are from each primitive's page in the developer guide, with three exceptions. Abs has
// no integers and Round has only f32, as is_eltwise_ok in src/common/math_utils.hpp requires. Div
// has no integers because oneDNN rounds their quotient to nearest, where ONNX truncates.
const Row operator_rows[] = {
    // clang-format off
    {"Abs(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_abs))},
    {"Clip(x: {number}[...] {view}, min=*, max=*) -> y", for_same_dims, clip},
    {"Exp(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_exp))},
    {"Gelu(x: {float}[...] {view}, approximate=*) -> y", for_same_dims, gelu},
    {"LeakyRelu(x: {float}[...] {view}, alpha=*) -> y", for_same_dims, leaky_relu},
    {"Log(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_log))},
    {"Neg(x: {float}|i8|i32[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_linear), -1)},
    {"Pow(x: {float}[n, c, w] {view}, exponent: f32[]) -> y", for_same_dims, power},
    {"Reciprocal(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_pow), 1, -1)},
    {"Relu(x: {float}|i8|i32[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_relu))},
    {"Round(x: f32[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_round))},
    {"Sigmoid(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_logistic))},
    {"Softplus(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_soft_relu), 1)},
    {"Sqrt(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_sqrt))},
    {"Tanh(x: {float}[...] {view}) -> y", for_same_dims, eltwise_by(ALGORITHM(eltwise_tanh))},

    {"Add(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_add), exact_bits - 1)},
    {"Div(a: {float}[...] {view}, b: {float}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_div))},
    {"Equal(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_select, binary_by(ALGORITHM(binary_eq))},
    {"Less(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_select, binary_by(ALGORITHM(binary_lt))},
    {"Max(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_max))},
    {"Min(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_min))},
    {"Mul(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_mul), exact_bits / 2)},
    {"Sub(a: {number}[...] {view}, b: {number}[...] {view}) -> y", for_binary, binary_by(ALGORITHM(binary_sub), exact_bits - 1)},
    {"Where(condition: bool[...] unaligned, a: {number}[...] unaligned, b: {number}[...] {view}) -> y", for_select, where},
    {"Add(a: {number}[n, c, h, w] {view}, b: {number}[n, c, h, w] {view}) -> y", "varying " + layouts, sum, "sum"},

    {"ReduceL2(data: {float}[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_norm_lp_sum))},
    {"ReduceMax(data: {float}|i8|u8[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_max))},
    {"ReduceMean(data: {float}[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_mean))},
    {"ReduceMin(data: {float}|i8|u8[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_min))},
    {"ReduceProd(data: {float}[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_mul))},
    {"ReduceSum(data: {float}[...] {view}, axes=*, keepdims=*) -> y", for_reduction, reduction_by(ALGORITHM(reduction_sum))},
    {"LogSoftmax(x: {float}[...] {view}, axis=*) -> y", for_same_dims, softmax_by(ALGORITHM(softmax_log))},
    {"Softmax(x: {float}[...] {view}, axis=*) -> y", for_same_dims, softmax_by(ALGORITHM(softmax_accurate))},

    {"BatchNormalization(x: {float}[...] {view}, scale: f32[...], bias: f32[...], mean: f32[...], variance: f32[...], epsilon=*, training_mode=*) -> y", for_same_dims, batch_normalization},
    {"GroupNormalization(x: {float}[...] {view}, scale: {float}[...], bias: {float}[...], num_groups=*, epsilon=*) -> y", for_same_dims, group_normalization},
    {"LayerNormalization(x: {float}[...] {view}, scale: {float}[...], bias?: {float}[...], axis=*, epsilon=*) -> y", for_same_dims, layer_normalization},
    {"RMSNormalization(x: {float}[...] {view}, scale: {float}[...], axis=*, epsilon=*) -> y", for_same_dims, rms_normalization},

    {"MatMul(a: {float}[...] {view}, b: {float}[...] {view}) -> y", for_matmul + ", dnnl_runtime_dims=none|rows|all", matmul},
    {"Gemm(a: {float}[...] {view}, b: {float}[...] {view}, c?: {float}[...] unaligned, alpha=*, transA=*, transB=*) -> y", for_matmul, gemm},
    {"Gemm(a: {float}[...] {view}, b: {float}[...] {view}, c: {float}[...] unaligned, alpha=*, beta=*, transA=*, transB=*) -> y", "with in_place(c) " + for_matmul, accumulating_gemm, "sum"},
    {"Gemm(a: {float}[m, k] {view}, b: {float}[n, k] {view}, c?: {float}[n] unaligned, transB=1) -> y", factors + forward, inner_product, "inner_product"},

    {"Conv(x: {float}[...] {view}, w: {float}[...] {view}, bias?: {float}[...] unaligned, {windows}, group=*) -> y", for_convolution, convolution},
    {"Conv(x: {float}[n, c, h, w], filters: {float}[c, 1, kh, kw], bias?: {float}[c], group=c, strides=[sh, sw], pads=[top, left, bottom, right]) -> y", "where 0 < kh <= 7, 0 < kw <= 7, 0 < sh <= 3, 0 < sw <= 3, top < kh, bottom < kh, left < kw, right < kw " + for_convolution, convolution, "depthwise"},
    {"Conv(x: {float}[n, c, h, w], filters: {float}[o, c, 1, 1], bias?: {float}[o], strides=[s, s]) -> y", "where 0 < s <= 3 " + for_convolution, convolution, "pointwise"},
    {"ConvTranspose(x: {float}[...] {view}, w: {float}[...] {view}, bias?: {float}[...] unaligned, {windows}, group=*, output_padding=*, output_shape=*) -> y", for_convolution, deconvolution},
    {"AveragePool(x: {float}[...] {view}, kernel_shape=*, {windows}, ceil_mode=*, count_include_pad=*) -> y", for_pooling, average_pooling},
    {"MaxPool(x: {float}|i8|u8[...] {view}, kernel_shape=*, {windows}, ceil_mode=*) -> y", for_pooling, max_pooling},

    {"Cast(x: {stored}[...] {view}, to={stored}) -> y", for_copy, cast},
    {"Transpose(x: {stored}[...] {view}, perm=*) -> y", for_copy, transpose},
    {"Concat(a: {stored}[...] {view}, b: {stored}[...] {view}, axis=*) -> y", for_copy + "|any", concat},
    {"Concat(a: {stored}[...] {view}, b: {stored}[...] {view}, c: {stored}[...] {view}, axis=*) -> y", for_copy + "|any", concat, "three"},

    // "Nuances of int8 Computations": without VNNI, pairs of products saturate unless weights have 7
    // bits. Sums pass through f32, and so are kept below 2^24. "Reorder" does not say how ties go.
    {"QuantizeLinear(x: f32[n, c, w] {view}, scale: f32[], zero: i8|u8[]) -> y", "with error(steps=1) " + for_copy, quantize},
    {"DequantizeLinear(x: i8|u8[n, c, w] {view}, scale: f32[], zero: i8|u8[]) -> y", for_copy, dequantize},
    {"MatMulInteger(a: u8[m, k], b: i8[k, n] in -64..64, a_zero: u8[]) -> y", "where k <= 512 " + for_matmul, integer_matmul},
    {"QLinearMatMul(a: u8[m, k], a_scale: f32[], a_zero: u8[], b: i8[k, n] in -64..64, b_scale: f32[n], b_zero: i8[n] in 0..1, y_scale: f32[], y_zero: i8|u8[]) -> y", "where k <= 512 " + for_matmul, quantized_matmul},
    {"QLinearConv(x: u8[n, c, h, w], x_scale: f32[], x_zero: u8[], f: i8[o, c, k, k] in -64..64, f_scale: f32[o], f_zero: i8[o] in 0..1, y_scale: f32[], y_zero: i8|u8[], strides=[s, s], pads=[p, p, p, p]) -> y", "where 0 < k <= 5, 0 < c <= 20, o > 0, 0 < s <= 3, p < k, h >= k, w >= k " + for_convolution, quantized_convolution},
    // clang-format on
};

bool register_rows() {
  static std::deque<OperatorBackend> backends;
  for (const Row& row : operator_rows) {
    const std::string signature = fmt::format(
        fmt::runtime(row.signature), fmt::arg("float", float_types()),
        fmt::arg("number", float_types() + "|i8|i32|u8"),
        fmt::arg("stored", "f32|f16|bf16|i8|i32|u8"), fmt::arg("view", "strided unaligned"),
        fmt::arg("windows", "strides=*, pads=*, dilations=*, auto_pad=*"));
    register_operator(backends.emplace_back(row.translate),
                      fmt::format("{} {}, {}", signature, row.clauses, machine_variants()),
                      row.form);
  }
  return true;
}

[[maybe_unused]] const bool is_registered = register_rows();

}  // namespace
}  // namespace kernels::onednn
