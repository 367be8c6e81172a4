// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Transpose
// crash: SIGABRT, Aborted: Assertion `srcData < srcEnd' failed.

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({2, 0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0, 2]
  Model model = {{"TRANSPOSE", 39}};
  model.inputs.push_back({FED, FLOAT32, {0, 2}, in0});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {1, 0}});
  model.outputs.push_back({FLOAT32, {2, 0}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
