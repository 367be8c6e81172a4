// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Add
// rejected-valid: the kernel refused a valid case: Addition: TensorShape set on OutputSlot[0] does not match the inferred shape. : [0,0] != [1,0]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // a: f32[0, 0]
  float* in1 = input<float>(0, {});  // b: f32[0]
  Model model = {{"ADD", 0}, {"AddOptions", 11}};
  model.inputs.push_back({FED, FLOAT32, {0, 0}, in0});
  model.inputs.push_back({FED, FLOAT32, {0}, in1});
  model.outputs.push_back({FLOAT32, {0, 0}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
