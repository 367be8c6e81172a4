// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Split(axis=-2)
// crash: SIGABRT, Aborted: Assertion `v >= 0' failed.

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // input: f32[0]
  Model model = {{"SPLIT_V", 102}, {"SplitVOptions", 79}};
  model.options = {{{"num_splits", 0}, 0}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {0}, nullptr, {}});
  model.inputs.push_back({PARAMETER, INT32, {}, nullptr, {-2}});
  const Settings settings = {.parser_infers_shapes = true, .imports_inputs = true};
  const auto runtime = armnn::IRuntime::Create({});
  Network network(*runtime, model, settings);
  network.run({});
}
