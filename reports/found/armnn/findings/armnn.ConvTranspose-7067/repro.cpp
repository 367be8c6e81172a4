// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: ConvTranspose(strides=[1, 2], auto_pad=SAME_UPPER)
// wrong-value: y[0, 0, 0, 0] is 0, expected 1; 1 of 2 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({1, 1, 1, 2}, {1, 0}, {0});
  float* in0 = input<float>(1, {1});  // x: f32[1, 1, 1, 1]
  float* in1 = input<float>(3, {1, 0, 0});  // w: f32[1, 1, 1, 3]
  Model model = {{"TRANSPOSE_CONV", 67}, {"TransposeConvOptions", 49}};
  model.options = {{{"padding", 0}, int8_t{0}}, {{"stride_w", 1}, 2}, {{"stride_h", 2}, 1}};
  model.inputs.push_back({PARAMETER, INT32, {4}, nullptr, {1, 1, 2, 1}});
  model.inputs.push_back(permuted(CONSTANT, FLOAT32, {1, 1, 1, 3}, {1, 2, 3, 0}, in1));
  model.inputs.push_back(permuted(FED, FLOAT32, {1, 1, 1, 1}, {0, 2, 3, 1}, in0));
  model.outputs.push_back({FLOAT32, {1, 1, 2, 1}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  move_channels_first(FLOAT32, out0, shape0);
  answer(0, out0, shape0);
}
