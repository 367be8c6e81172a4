// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Slice(starts=[0], ends=[2147483647])
// rejected-valid: the kernel refused a valid case: SliceLayer: TensorShape set on OutputSlot[0] does not match the inferred shape. : [0] != [4294967295]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"SLICE", 65}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {0}});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {-1}});
  model.outputs.push_back({FLOAT32, {0}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
