// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: ReduceMean(noop_with_empty_axes=1, keepdims=1)
// rejected-valid: the kernel refused a valid case: MeanLayer: TensorShape set on OutputSlot[0] does not match the inferred shape. : [0] != [1]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"MEAN", 40}, {"ReducerOptions", 27}};
  model.options = {{{"keep_dims", 0}, int8_t{1}}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {0}, nullptr, {}});
  model.outputs.push_back({FLOAT32, {0}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
