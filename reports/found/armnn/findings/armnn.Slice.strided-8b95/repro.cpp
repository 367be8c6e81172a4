// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Slice(starts=[0], ends=[-2], steps=[0])
// crash: SIGFPE, Floating point exception

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"STRIDED_SLICE", 45}, {"StridedSliceOptions", 32}};
  model.options = {{{"begin_mask", 0}, 0}, {{"end_mask", 1}, 0}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {0}});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {-2}});
  model.inputs.push_back({PARAMETER, INT32, {1}, nullptr, {0}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
