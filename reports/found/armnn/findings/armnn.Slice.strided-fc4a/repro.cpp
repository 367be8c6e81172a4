// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Slice(starts=[1, -1], ends=[1, 0]), armnn_shapes=inferred
// wrong-shape: the kernel gave y the shape [1, 0], expected [0, 0]

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[1, 0]
  Model model = {{"STRIDED_SLICE", 45}, {"StridedSliceOptions", 32}};
  model.options = {{{"begin_mask", 0}, 0}, {{"end_mask", 1}, 0}};
  model.inputs.push_back({FED, FLOAT32, {1, 0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {1, -1}});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {1, 0}});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {1, 1}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
