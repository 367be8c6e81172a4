// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Relu
// special-value: y is 0, expected nan; 1 of 1 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({}, {NAN}, {0});
  float* in0 = input<float>(1, {NAN});  // x: f32[]
  Model model = {{"RELU", 19}};
  model.inputs.push_back({FED, FLOAT32, {}, in0});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  if (shape0 == Dims{1}) shape0.clear();  // A scalar.
  answer(0, out0, shape0);
}
