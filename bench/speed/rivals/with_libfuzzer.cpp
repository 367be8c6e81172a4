// A hand-written libFuzzer target. Values come from a seed and not from the input's bytes, which
// would run out and leave most of them constant.

#include <fuzzer/FuzzedDataProvider.h>

#include <cmath>

#include "bench/speed/rivals/problem.hpp"

namespace {

void fill(std::vector<float>& values, FuzzedDataProvider& data) {
  uint32_t state = data.ConsumeIntegral<uint32_t>() | 1;
  const float scale = data.PickValueInArray({1.0F, 0.01F, 10.0F, 100.0F});
  const float mean = data.PickValueInArray({0.0F, 0.0F, 1.0F, -200.0F});
  for (float& value : values) {
    state = state * 1664525 + 1013904223;
    value = mean + scale * 0x1p-31F * static_cast<float>(static_cast<int32_t>(state));
  }
  if (values.empty() || chosen_problem().is_finite || data.ConsumeIntegralInRange(0, 7) != 7)
    return;
  values[data.ConsumeIntegralInRange<std::size_t>(0, values.size() - 1)] =
      data.PickValueInArray({0.0F, NAN, INFINITY, -INFINITY});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, std::size_t size) {
  const Problem& problem = chosen_problem();
  FuzzedDataProvider data(bytes, size);
  Inputs inputs;
  for (std::size_t axis = 0; axis < problem.dims.size(); ++axis)
    inputs.dims[axis] =
        data.ConsumeIntegralInRange(problem.dims[axis].least, problem.dims[axis].most);
  problem.resize(inputs);
  fill(inputs.a, data);
  fill(inputs.b, data);
  for (int64_t& id : inputs.ids)
    id = data.ConsumeIntegralInRange(-inputs.dims[0], inputs.dims[0] - 1);
  check(inputs);
  return 0;
}
