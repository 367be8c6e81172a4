// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Reshape(shape=[-1, 0], allowzero=1)
// crash: SIGFPE, Floating point exception

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_allowed;
  float* in0 = input<float>(0, {});  // x: f32[0]
  Model model = {{"RESHAPE", 22}, {"ReshapeOptions", 17}};
  model.options = {{{"new_shape", 0}, Dims{-1, 0}}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.outputs.push_back({FLOAT32, {0, 0}});
  auto [out0, shape0] = run<float>(model, {.imports_inputs = true, .exports_outputs = true});
  answer(0, out0, shape0);
}
