// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Reshape(shape=[-1], allowzero=1), armnn_shapes=inferred, armnn_target=tensor
// rejected-valid: the kernel refused a valid case: Failed to parse operator #0 within subgraph #0 error: New shape defined in reshape parameters [0] does not equal output shape [1]: 

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"RESHAPE", 22}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {-1}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
