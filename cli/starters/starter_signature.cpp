#include "cli/starters/starter_signature.hpp"

namespace shapefuzz {
namespace {

// These signatures are closer to real kernels than the derived ones. A new operator
// does not need an entry.
// clang-format off
const std::vector<std::pair<std::vector<std::string_view>, const char*>> usual_forms = {
    {{"AddRMSNormalization"}, "(x: f32[rows, cols], residual: f32[rows, cols], scale: f32[cols], epsilon=1e-5) -> y, sum"},
    {{"ArgMax", "ArgMin"}, "(x: f32[rows, cols], axis=1, keepdims=0) -> y: i64[rows] where cols > 0"},
    {{"Attention"}, "(q: f32[batch, heads, queries, d], k: f32[batch, heads, keys, d], v: f32[batch, heads, keys, d], is_causal=0) -> y: [batch, heads, queries, d] where heads > 0, keys > 0, d > 0"},
    {{"AveragePool", "MaxPool"}, "(x: f32[batch, channels, height, width], kernel_shape=[k, k], strides=[s, s]) -> y where k > 0, s > 0, height >= k, width >= k"},
    {{"BatchNormalization"}, "(x: f32[batch, channels, len], scale: f32[channels], bias: f32[channels], mean: f32[channels], variance: f32[channels] in 0..=100, epsilon=1e-5) -> y"},
    {{"BlockScaledMatMul"}, "(a: f32[m, 32 * blocks], b: i8[n, 32 * blocks], scale: f32[n, blocks], block_size=32) -> y: [m, n]"},
    {{"Cast"}, "(x: f32[n], to=i32) -> y"},
    {{"Clip"}, "(x: f32[n], min=0, max=6) -> y"},
    {{"Concat"}, "(a: f32[rows, a_cols], b: f32[rows, b_cols], axis=1) -> y: [rows, a_cols + b_cols]"},
    {{"Conv"}, "(x: f32[batch, channels, height, width], w: f32[filters, channels, k, k], strides=[s, s], pads=[p, p, p, p]) -> y where channels > 0, k > 0, s > 0, p < k, height >= k, width >= k"},
    {{"ConvInteger"}, "(x: u8[batch, channels, height, width], w: i8[filters, channels, k, k], x_zero_point: u8[]) -> y where channels > 0, k > 0, height >= k, width >= k"},
    {{"ConvTranspose"}, "(x: f32[batch, channels, len], w: f32[channels, filters, k], strides=[s]) -> y where channels > 0, len > 0, k > 0, 0 < s <= 4"},
    {{"CumSum"}, "(x: f32[rows, cols], axis=1) -> y"},
    {{"DepthToSpace"}, "(x: f32[batch, channels * b * b, height, width], blocksize=b, mode=DCR) -> y: [batch, channels, height * b, width * b] where b > 0"},
    {{"DequantizeLinear"}, "(x: i8[n], scale: f32[], zero_point: i8[]) -> y"},
    {{"Expand"}, "(x: f32[1, cols], shape=[rows, cols]) -> y: [rows, cols]"},
    {{"Gather"}, "(table: f32[n, d], ids: i64[k] in 0..n, axis=0) -> y: [k, d] where n > 0"},
    {{"GatherElements"}, "(x: f32[rows, cols], ids: i64[rows, k] in 0..cols, axis=1) -> y: [rows, k] where cols > 0"},
    {{"GatherND"}, "(table: f32[n, d], ids: i64[k, 1] in 0..n) -> y: [k, d] where n > 0"},
    {{"Gemm"}, "(a: f32[m, k], b: f32[k, n], c: f32[n], alpha=1, beta=1) -> y: [m, n]"},
    {{"GlobalAveragePool"}, "(x: f32[batch, channels, len]) -> y where len > 0"},
    {{"GroupNormalization"}, "(x: f32[batch, groups * per_group, len], scale: f32[groups * per_group], bias: f32[groups * per_group], num_groups=groups, epsilon=1e-5) -> y where groups > 0"},
    {{"IndexPut"}, "(x: f32[n, d], ids: i64[k] in 0..n, values: f32[k, d], accumulate=1) -> y where n > 0"},
    {{"InstanceNormalization"}, "(x: f32[batch, channels, len], scale: f32[channels], bias: f32[channels], epsilon=1e-5) -> y"},
    {{"LayerNormalization"}, "(x: f32[rows, cols], scale: f32[cols], bias: f32[cols], axis=-1, epsilon=1e-5) -> y"},
    {{"MatMul"}, "(a: f32[m, k], b: f32[k, n]) -> y: [m, n]"},
    {{"MatMulInteger"}, "(a: u8[m, k], b: i8[k, n], a_zero_point: u8[]) -> y: [m, n]"},
    {{"Max", "Min"}, "(a: f32[rows, cols], b: f32[rows, cols]) -> y"},
    {{"MergeAttentionStates"}, "(a: f32[tokens, heads, d], a_lse: f32[tokens, heads], b: f32[tokens, heads, d], b_lse: f32[tokens, heads]) -> y, lse"},
    {{"MoERouting"}, "(logits: f32[tokens, n], k=k, renormalize=1) -> weights: [tokens, k], experts: [tokens, k] where 0 < k <= n, k <= 8"},
    {{"NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"}, "(x: f32[rows, classes], labels: i64[rows] in 0..classes, reduction=none) -> loss: [rows] where classes > 0"},
    {{"Pad"}, "(x: f32[rows, cols], pads=[top, left, bottom, right], mode=constant) -> y: [top + rows + bottom, left + cols + right]"},
    {{"PagedAttention"}, "(q: f32[batch, heads, d], keys: f32[pages, 16, heads, d], values: f32[pages, 16, heads, d], table: i32[batch, width] in 0..pages, lengths: i32[batch] in 1..=16 * width) -> y where heads > 0, d > 0, pages > 0, width > 0"},
    {{"PagedCacheStore"}, "(k: f32[tokens, heads, d], v: f32[tokens, heads, d], keys: f32[pages, 16, heads, d], values: f32[pages, 16, heads, d], slots: i64[tokens] in 0..16 * pages distinct or -1) -> new_keys over keys, new_values over values"},
    {{"QLinearAdd"}, "(a: i8[n], a_scale: f32[], a_zero: i8[], b: i8[n], b_scale: f32[], b_zero: i8[], y_scale: f32[], y_zero: i8[]) -> y"},
    {{"QLinearConv"}, "(x: u8[batch, channels, height, width], x_scale: f32[], x_zero: u8[], w: i8[filters, channels, k, k], w_scale: f32[], w_zero: i8[], y_scale: f32[], y_zero: u8[]) -> y where channels > 0, k > 0, height >= k, width >= k"},
    {{"QLinearMatMul"}, "(a: i8[m, k], a_scale: f32[], a_zero: i8[], b: i8[k, n], b_scale: f32[], b_zero: i8[], y_scale: f32[], y_zero: i8[]) -> y: [m, n]"},
    {{"QuantizeLinear"}, "(x: f32[n], scale: f32[], zero_point: i8[]) -> y"},
    {{"RMSNormalization"}, "(x: f32[rows, cols], scale: f32[cols], axis=-1, epsilon=1e-5) -> y"},
    {{"ReduceL1", "ReduceL2", "ReduceLogSumExp", "ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum", "ReduceSumSquare"}, "(x: f32[rows, cols], axes=[1], keepdims=0) -> y: [rows]"},
    {{"Reshape"}, "(x: f32[rows, cols], shape=[rows * cols], allowzero=1) -> y: [rows * cols]"},
    {{"Resize"}, "(x: f32[batch, channels, height, width], sizes=[batch, channels, new_height, new_width], mode=linear) -> y where height > 0, width > 0"},
    {{"ReverseSequence"}, "(x: f32[steps, batch, d], lengths: i64[batch] in 0..=steps, time_axis=0, batch_axis=1) -> y"},
    {{"RotaryEmbedding"}, "(x: f32[batch, heads, len, 2 * d], cosines: f32[positions, d], sines: f32[positions, d], ids: i64[batch, len] in 0..positions, interleaved=0) -> y where positions > 0"},
    {{"ScatterElements"}, "(x: f32[n], ids: i64[k] in 0..n, updates: f32[k], reduction=add) -> y where n > 0"},
    {{"ScatterND"}, "(x: f32[n, d], ids: i64[k, 1] in 0..n, updates: f32[k, d], reduction=add) -> y where n > 0"},
    {{"SequenceLast"}, "(x: f32[steps, batch, d], lengths: i32[batch] in 0..=steps, axis=0) -> y: [batch, d]"},
    {{"SequenceMask", "SequenceReverse"}, "(x: f32[steps, batch, d], lengths: i32[batch] in 0..=steps, axis=0) -> y"},
    {{"Slice"}, "(x: f32[rows, cols], starts=[first], ends=[first + count], axes=[1]) -> y: [rows, count] where first + count <= cols"},
    {{"Split"}, "(x: f32[rows, a_cols + b_cols], split=[a_cols, b_cols], axis=1) -> a: [rows, a_cols], b: [rows, b_cols]"},
    {{"Tile"}, "(x: f32[rows, cols], repeats=[1, times]) -> y: [rows, cols * times]"},
    {{"TopK"}, "(x: f32[rows, cols], k=[k], axis=-1) -> values: [rows, k], indices: [rows, k] where 0 < k <= cols"},
    {{"Transpose"}, "(x: f32[rows, cols], perm=[1, 0]) -> y: [cols, rows]"},
    {{"VarlenAttention"}, "(q: f32[tokens, heads, d], k: f32[tokens, heads, d], v: f32[tokens, heads, d], starts: i32[batch + 1] offsets(tokens), is_causal=1) -> y where batch > 0, heads > 0, d > 0"},
};
// clang-format on

}  // namespace

std::string starter_signature(const Operator& op) {
  for (const auto& [names, form] : usual_forms) {
    if (std::ranges::count(names, op.name.view()) > 0) return op.name.str() + form;
  }
  return derived_signature(op);
}

}  // namespace shapefuzz
