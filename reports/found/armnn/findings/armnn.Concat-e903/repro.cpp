// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Concat(axis=-3)
// hang: the call did not return within 2.9 s

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  alarm(5);
  float* in0 = input<float>(0, {});  // input_0: f32[0, 0]
  float* in1 = input<float>(0, {});  // input_1: f32[0]
  float* in2 = input<float>(0, {});  // input_2: f32[0]
  float* in3 = input<float>(0, {});  // input_3: f32[0]
  float* in4 = input<float>(0, {});  // input_4: f32[0]
  float* in5 = input<float>(0, {});  // input_5: f32[0]
  float* in6 = input<float>(0, {});  // input_6: f32[0]
  float* in7 = input<float>(0, {});  // input_7: f32[0]
  Model model = {{"CONCATENATION", 2}, {"ConcatenationOptions", 10}};
  model.options = {{{"axis", 0}, -3}};
  model.inputs.push_back({FED, FLOAT32, {0, 0}, in0});
  model.inputs.push_back({FED, FLOAT32, {0}, in1});
  model.inputs.push_back({FED, FLOAT32, {0}, in2});
  model.inputs.push_back({FED, FLOAT32, {0}, in3});
  model.inputs.push_back({FED, FLOAT32, {0}, in4});
  model.inputs.push_back({FED, FLOAT32, {0}, in5});
  model.inputs.push_back({FED, FLOAT32, {0}, in6});
  model.inputs.push_back({FED, FLOAT32, {0}, in7});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
