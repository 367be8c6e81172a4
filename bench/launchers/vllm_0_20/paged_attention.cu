// vLLM's own paged attention, from a release that still has it. The file has 486 kernels.

#include <shapefuzz/torch.hpp>

#include "attention/paged_attention_v1.cu"

using shapefuzz::tensor;

SHAPEFUZZ_KERNEL(
    paged_attention_v1,
    "PagedAttention(q: f16[b, g * h, d] finite dense, keys: f16[pages, 16, h, d] dense, values: f16[pages, 16, h, d] layout(0, 2, 3, 1), table: i32[b, width] in 0..pages dense, lengths: i32[b] in 1..=16 * width dense, scale=0.125) -> y where b > 0, g in 1|2|4, h > 0, pages > 0, width > 0, d in 64|128") {
  auto y = tensor(call, "y"), q = tensor(call, "q"), table = tensor(call, "table"),
       lengths = tensor(call, "lengths");
  auto keys = tensor(call, "keys").unflatten(3, {-1, 8}).permute({0, 2, 3, 1, 4}).contiguous();
  auto values = tensor(call, "values").permute({0, 2, 3, 1});
  auto one = torch::ones({1}, q.options().dtype(torch::kFloat));
  paged_attention_v1(y, q, keys, values, call["h"], 0.125, table, lengths, 16, 16 * call["width"],
                     std::nullopt, "auto", one, one, 0, 0, 0, 64, 0);
}
