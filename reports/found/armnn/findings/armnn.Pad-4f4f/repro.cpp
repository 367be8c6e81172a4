// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Pad(pads=[0, 0, 0, 0, 0, 0, 0, 0, 3, 0])
// wrong-value: y[0, 0, 0, 0, 0] is 0, expected 1; 1 of 4 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({1, 1, 1, 4, 1}, {1, 0, 0, 0}, {0});
  float* in0 = input<float>(1, {1});  // x: f32[1, 1, 1, 1, 1]
  Model model = {{"PAD", 34}};
  model.inputs.push_back({FED, FLOAT32, {1, 1, 1, 1, 1}, in0});
  model.inputs.push_back({PARAMETER, INT32, {5, 2}, nullptr, {0, 0, 0, 0, 0, 0, 0, 3, 0, 0}});
  model.outputs.push_back({FLOAT32, {1, 1, 1, 4, 1}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
