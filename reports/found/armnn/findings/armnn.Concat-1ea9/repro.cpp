// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Concat(axis=-1)
// accepted-invalid: the kernel accepted an invalid case: the shapes differ on another axis

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // input_0: f32[0, 0]
  float* in1 = input<float>(0, {});  // input_1: f32[0, 0]
  float* in2 = input<float>(0, {});  // input_2: f32[1, 0]
  Model model = {{"CONCATENATION", 2}, {"ConcatenationOptions", 10}};
  model.options = {{{"axis", 0}, -1}};
  model.inputs.push_back({FED, FLOAT32, {0, 0}, in0});
  model.inputs.push_back({FED, FLOAT32, {0, 0}, in1});
  model.inputs.push_back({FED, FLOAT32, {1, 0}, in2});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
