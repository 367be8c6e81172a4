// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: MaxPool(strides=[0, 1], kernel_shape=[3, 3], auto_pad=SAME_UPPER)
// crash: SIGFPE, Floating point exception

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // x: f32[0, 0, 0, 0]
  Model model = {{"MAX_POOL_2D", 17}, {"Pool2DOptions", 5}};
  model.options = {{{"padding", 0}, int8_t{0}}, {{"stride_w", 1}, 1}, {{"stride_h", 2}, 0}, {{"filter_width", 3}, 3}, {{"filter_height", 4}, 3}};
  model.inputs.push_back(permuted(FED, FLOAT32, {0, 0, 0, 0}, {0, 2, 3, 1}, in0));
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  move_channels_first(FLOAT32, out0, shape0);
  answer(0, out0, shape0);
}
