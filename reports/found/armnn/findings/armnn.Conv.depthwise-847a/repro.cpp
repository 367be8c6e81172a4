// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Conv(group=1, strides=[0, 0], dilations=[0, 0], auto_pad=VALID) with n = 1, c = 1, height = 0, width = 0, multiplier = 1, kh = 1, kw = 1, sh = 0, sw = 0, dh = 0, dw = 0
// crash: SIGFPE, Floating point exception

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // x: f32[1, 1, 0, 0]
  float* in1 = input<float>(1, {0});  // w: f32[1, 1, 1, 1]
  Model model = {{"DEPTHWISE_CONV_2D", 4}, {"DepthwiseConv2DOptions", 2}};
  model.options = {{{"padding", 0}, int8_t{1}}, {{"stride_w", 1}, 0}, {{"stride_h", 2}, 0}, {{"dilation_w_factor", 5}, 0}, {{"dilation_h_factor", 6}, 0}, {{"depth_multiplier", 3}, 1}};
  model.inputs.push_back(permuted(FED, FLOAT32, {1, 1, 0, 0}, {0, 2, 3, 1}, in0));
  model.inputs.push_back(permuted(CONSTANT, FLOAT32, {1, 1, 1, 1}, {1, 2, 3, 0}, in1));
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  move_channels_first(FLOAT32, out0, shape0);
  answer(0, out0, shape0);
}
