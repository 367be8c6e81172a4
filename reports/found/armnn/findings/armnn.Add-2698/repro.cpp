// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Add
// crash: SIGABRT, Aborted: Assertion `(dim0 == dim1 || dim0 == 1 || dim1 == 1) && "Dimensions should either match or one should be of size 1."' failed.

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // a: f32[0, 2]
  float* in1 = input<float>(0, {});  // b: f32[0]
  Model model = {{"ADD", 0}, {"AddOptions", 11}};
  model.inputs.push_back({FED, FLOAT32, {0, 2}, in0});
  model.inputs.push_back({FED, FLOAT32, {0}, in1});
  model.outputs.push_back({FLOAT32, {}});
  auto [out0, shape0] = run<float>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
