// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: ReduceMean(keepdims=1, noop_with_empty_axes=0), armnn_shapes=inferred
// wrong-shape: the kernel gave y the shape [1], expected [1, 1]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({1, 1}, {0}, {2.37e-38});
  float* in0 = input<float>(1, {0});  // x: f32[1, 1]
  Model model = {{"MEAN", 40}, {"ReducerOptions", 27}};
  model.options = {{{"keep_dims", 0}, int8_t{1}}};
  model.inputs.push_back({FED, FLOAT32, {1, 1}, in0});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {0, 1}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
