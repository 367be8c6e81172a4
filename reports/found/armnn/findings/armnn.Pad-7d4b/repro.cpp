// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Pad(pads=[0, 0, 0, 0, 0, 0, 0, 0, 3, 0])
// crash: SIGABRT, Aborted: Assertion `m_Param.m_PadList.size() == rank' failed.

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"PAD", 34}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {5, 2}, nullptr, {0, 0, 0, 0, 0, 0, 0, 3, 0, 0}});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
