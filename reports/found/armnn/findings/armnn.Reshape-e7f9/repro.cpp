// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Reshape(shape=[], allowzero=1)
// rejected-valid: the kernel refused a valid case: Tensor numDimensions must be greater than 0

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({}, {0}, {0});
  float* in0 = input<float>(1, {0});  // x: f32[]
  Model model = {{"RESHAPE", 22}};
  model.inputs.push_back({FED, FLOAT32, {}, in0});
  model.inputs.push_back({PARAMETER, INT32, {0}, nullptr, {}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  if (shape0 == Dims{1}) shape0.clear();  // A scalar.
  answer(0, out0, shape0);
}
