// ggml's softmax. The backend skips an empty tensor, and the CPU's code asserts that no NaN arises.

#include "ggml_host.hpp"
#include "softmax.cu"

using ggml_host::describe;

std::unique_ptr<ggml_cuda_pool> ggml_backend_cuda_context::new_pool_for_device(int, int) {
  return std::make_unique<ggml_host::Pool>();
}

SHAPEFUZZ_KERNEL(soft_max,
                 "Softmax(x: f32[batch, heads, rows, cols] in -inf..inf) -> y"
                 " where batch > 0, heads > 0, rows > 0, cols > 0 with maybe_in_place") {
  auto x = describe(call, "x");
  ggml_host::run(call, ggml_cuda_op_soft_max, describe(call, "y"), {&x}, {1.0f, 0.0f});
}

// The mask may have spare rows, and repeats over heads and the batch. ALiBi needs a mask.
SHAPEFUZZ_KERNEL(
    soft_max_ext,
    "SoftMaxExt(x: f32[batch, heads, rows, cols] finite, mask?: f16|f32[mask_batch, mask_heads, rows + spare, cols] in -inf..inf,"
    " sinks?: f32[heads] finite, scale=1.0|0.125|0.3|2.0, max_bias=0.0|8.0|2.5) -> y"
    " where batch > 0, heads > 0, rows > 0, cols > 0, mask_batch > 0, mask_heads > 0, batch % mask_batch == 0, heads % mask_heads == 0"
    " with maybe_in_place") {
  const bool has_mask = call.has("mask"), has_sinks = call.has("sinks");
  auto x = describe(call, "x");
  auto mask = has_mask ? describe(call, "mask") : ggml_tensor{};
  auto sinks = has_sinks ? describe(call, "sinks") : ggml_tensor{};
  ggml_host::run(call, ggml_cuda_op_soft_max, describe(call, "y"),
                 {&x, has_mask ? &mask : nullptr, has_sinks ? &sinks : nullptr},
                 {call.attr<float>("scale"), has_mask ? call.attr<float>("max_bias") : 0.0f});
}

namespace {

using shapefuzz::Real;

Real alibi_slope(float max_bias, int64_t head, int64_t heads) {
  if (max_bias == 0) return 1;
  int64_t power_of_two = 1;
  while (2 * power_of_two <= heads) power_of_two *= 2;
  const bool is_early = head < power_of_two;
  const Real base = pow(Real(2), Real(-max_bias) / Real(power_of_two * (is_early ? 1 : 2)));
  return pow(base, Real(is_early ? head + 1 : 2 * (head - power_of_two) + 1));
}

}  // namespace

// A sink is one more logit in each row of its head, with no output.
SHAPEFUZZ_REFERENCE(SoftMaxExt) {
  call.compute_in(shapefuzz::DType::f32);
  const bool has_mask = call.has("mask"), has_sinks = call.has("sinks");
  const auto x = call.in("x");
  const auto mask = has_mask ? call.in("mask") : x;
  const auto y = call.out("y");
  const int64_t heads = call["heads"], rows = call["rows"], cols = call["cols"];
  const Real scale = call.attr<float>("scale");
  std::vector<Real> logits(cols + has_sinks);
  for (int64_t line = 0; line < x.size() / cols; ++line) {
    const int64_t batch = line / rows / heads, head = line / rows % heads, row = line % rows;
    const Real slope = alibi_slope(call.attr<float>("max_bias"), head, heads);
    for (int64_t col = 0; col < cols; ++col) {
      logits[col] = x[line * cols + col] * scale;
      if (has_mask)
        logits[col] += slope * mask(batch % mask.shape()[0], head % mask.shape()[1], row, col);
    }
    if (has_sinks) logits[cols] = call.in("sinks")[head];
    Real largest = logits[0], sum = 0;
    for (const Real& logit : logits) largest = max(largest, logit);
    for (Real& logit : logits) sum += logit = exp(logit - largest);
    for (int64_t col = 0; col < cols; ++col) y[line * cols + col] = logits[col] / sum;
  }
}
