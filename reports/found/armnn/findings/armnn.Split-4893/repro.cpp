// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Split(axis=0)
// crash: SIGABRT, Aborted: Assertion `(false) && "numeric_cast failed casting negative value to unsigned type. " "Underflow detected."' failed.

#include "../../../common/for_armnn.hpp"

void reproduce() {
  refusal = Refusal::is_required;
  float* in0 = input<float>(0, {});  // input: f32[0]
  Model model = {{"SPLIT_V", 102}, {"SplitVOptions", 79}};
  model.options = {{{"num_splits", 0}, 2}};
  model.inputs.push_back({FED, FLOAT32, {0}, in0});
  model.inputs.push_back({PARAMETER, INT32, {2}, nullptr, {1, -2}});
  model.inputs.push_back({PARAMETER, INT32, {}, nullptr, {0}});
  model.outputs.push_back({FLOAT32, {}});
  model.outputs.push_back({FLOAT32, {}});
  const Settings settings = {.parser_infers_shapes = true, .imports_inputs = true};
  const auto runtime = armnn::IRuntime::Create({});
  Network network(*runtime, model, settings);
  Dims shape0 = network.output_shape(0);
  if (count_of(shape0) > 1e7) return answer_shape(0, shape0);  // Too big to run.
  auto* out0 = allocate<float>(count_of(shape0));
  Dims shape1 = network.output_shape(1);
  if (count_of(shape1) > 1e7) return answer_shape(1, shape1);  // Too big to run.
  auto* out1 = allocate<float>(count_of(shape1));
  network.run({out0, out1});
  answer(0, out0, shape0);
  answer(1, out1, shape1);
}
