// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: MaxPool(kernel_shape=[5, 3], auto_pad=SAME_UPPER)
// special-value: y[0, 0, 0, 0] is -3.4028235e+38, expected -inf; 1 of 1 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({1, 1, 1, 1}, {-INFINITY}, {0});
  float* in0 = input<float>(1, {-INFINITY});  // x: f32[1, 1, 1, 1]
  Model model = {{"MAX_POOL_2D", 17}, {"Pool2DOptions", 5}};
  model.options = {{{"padding", 0}, int8_t{0}}, {{"stride_w", 1}, 1}, {{"stride_h", 2}, 1}, {{"filter_width", 3}, 3}, {{"filter_height", 4}, 5}};
  model.inputs.push_back(permuted(FED, FLOAT32, {1, 1, 1, 1}, {0, 2, 3, 1}, in0));
  model.outputs.push_back({FLOAT32, {1, 1, 1, 1}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  move_channels_first(FLOAT32, out0, shape0);
  answer(0, out0, shape0);
}
