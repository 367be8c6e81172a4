// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: MatMul, armnn_shapes=inferred
// wrong-shape: the kernel gave y the shape [0, 0], expected [0, 0, 0]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0, 0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // a: f32[0, 0, 1]
  float* in1 = input<float>(0, {});  // b: f32[1, 0]
  Model model = {{"FULLY_CONNECTED", 9}, {"FullyConnectedOptions", 8}};
  model.options = {{{"keep_num_dims", 2}, int8_t{1}}};
  model.inputs.push_back({FED, FLOAT32, {0, 0, 1}, in0});
  model.inputs.push_back(permuted(CONSTANT, FLOAT32, {1, 0}, {1, 0}, in1));
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
