// Exits with 3, or crashes, for as long as this fault is there.
//
// Arm NN 20.08: Neg
// wrong-value: y is -423401216, expected -423401209; 1 of 1 is wrong

#include "../../../common/for_armnn.hpp"

void reproduce() {
  expect({}, {-423401209}, {0});
  int32_t* in0 = input<int32_t>(1, {423401209});  // x: i32[]
  Model model = {{"NEG", 59}};
  model.inputs.push_back({FED, INT32, {}, in0});
  model.outputs.push_back({INT32, {}});
  auto [out0, shape0] = run<int32_t>(model, {.parser_infers_shapes = true, .imports_inputs = true, .exports_outputs = true});
  if (shape0 == Dims{1}) shape0.clear();  // A scalar.
  answer(0, out0, shape0);
}
