// vLLM's rotary embedding.

#include <shapefuzz/torch.hpp>

#include "pos_encoding_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    rotary_embedding,
    "RotaryEmbedding(x: f16|f32[1, t, h * 2 * half] dense, cos: f16|f32[n, half] dense, sin: f16|f32[n, half] dense, at: i64[1, t] in 0..n dense, interleaved=0|1, num_heads=h) -> y over x where t > 0, h > 0, half > 0") {
  auto x = stable_tensor(call, "x"), positions = stable_tensor(call, "at");
  torch::stable::Tensor cache(reinterpret_cast<AtenTensorHandle>(new at::Tensor(
      at::cat({shapefuzz::tensor(call, "cos"), shapefuzz::tensor(call, "sin")}, 1))));
  rotary_embedding(positions, x, std::nullopt, 2 * call["half"], cache, call["interleaved"] == 0, 0,
                   false);
}
