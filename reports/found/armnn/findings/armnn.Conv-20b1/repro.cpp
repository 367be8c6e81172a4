// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Conv(auto_pad=VALID, dilations=[0, 1])
// accepted-invalid: the kernel accepted an invalid case: a pad is negative, or a size, stride or dilation is not positive

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // x: f32[0, 0, 0, 0]
  float* in1 = input<float>(0, {});  // w: f32[0, 0, 1, 1]
  Model model = {{"CONV_2D", 3}, {"Conv2DOptions", 1}};
  model.options = {{{"padding", 0}, int8_t{1}}, {{"stride_w", 1}, 1}, {{"stride_h", 2}, 1}, {{"dilation_w_factor", 4}, 1}, {{"dilation_h_factor", 5}, 0}};
  model.inputs.push_back(permuted(FED, FLOAT32, {0, 0, 0, 0}, {0, 2, 3, 1}, in0));
  model.inputs.push_back(permuted(CONSTANT, FLOAT32, {0, 0, 1, 1}, {0, 2, 3, 1}, in1));
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  move_channels_first(FLOAT32, out0, shape0);
  answer(0, out0, shape0);
}
