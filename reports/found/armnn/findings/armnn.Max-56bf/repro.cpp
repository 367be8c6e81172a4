// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Max
// special-value: y is 0, expected nan; 1 of 1 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({}, {NAN}, {0});
  float* in0 = input<float>(1, {0});  // a: f32[]
  float* in1 = input<float>(1, {NAN});  // b: f32[]
  Model model = {{"MAXIMUM", 55}};
  model.inputs.push_back({FED, FLOAT32, {}, in0});
  model.inputs.push_back({FED, FLOAT32, {}, in1});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  if (shape0 == Dims{1}) shape0.clear();  // A scalar.
  answer(0, out0, shape0);
}
