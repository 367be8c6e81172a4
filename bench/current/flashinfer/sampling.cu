// FlashInfer's softmax and samplers.

#include <shapefuzz/dlpack.hpp>

#include "csrc/sampling.cu"

using shapefuzz::dl_tensor;

SHAPEFUZZ_KERNEL(softmax, "Softmax(x: f32[t, v] finite dense) -> y where t > 0, v > 0") {
  int64_t bytes = 1 << 16;
  const DLTensor workspace = {
      call.scratch<uint8_t>(bytes), {kDLCUDA, 0}, 1, {kDLUInt, 8, 1}, &bytes};
  softmax(&workspace, dl_tensor(call, "x").get(), dl_tensor(call, "y").get(), std::nullopt, 1,
          false);
}

SHAPEFUZZ_KERNEL(
    sampling_from_logits,
    "Sample(logits: f32[t, v] in -100..100 dense, seed=seed) -> token: i32[t] where t > 0, v > 0, seed < 8") {
  sampling_from_logits(dl_tensor(call, "logits").get(), dl_tensor(call, "token").get(),
                       std::nullopt, true, std::nullopt, call["seed"], std::nullopt, 0);
}

// A token whose logit is 40 below another's is drawn less than once in 10^17 times.
SHAPEFUZZ_CHECK(Sample) {
  const auto logits = call.in("logits");
  for (int64_t row = 0; row < call["t"]; ++row) {
    const int64_t token = call.out_integers("token")[row];
    call.expect(token >= 0 && token < call["v"], "the token is in the vocabulary");
    for (int64_t other = 0; other < call["v"]; ++other)
      call.expect(logits(row, token) + 40 > logits(row, other), "the token is a likely one");
  }
}
