// Translates ONNX's quantized operators into oneDNN's primitives with scales and zero points. The
// developer guide's "Quantization" gives them ONNX's meaning.

#include "kernels/onednn/translations.hpp"

namespace kernels::onednn {
namespace {

// Gives an argument the scales in the named input. `mask` has a bit for each axis they vary along.
void add_scales(Call& call, Plan& plan, const Argument& of, const char* name, int input,
                int mask = 0) {
  plan.settings.push_back(
      {[of, mask](dnnl::primitive_attr& attributes) { attributes.set_scales_mask(of.value, mask); },
       fmt::format("set_scales_mask({}, {})", of.text, mask)});
  plan.bind(onednn::input(name,
                          {DNNL_ARG_ATTR_SCALES | of.value, "DNNL_ARG_ATTR_SCALES | " + of.text},
                          input_view(call, input), "given"));
}

// Gives an argument one zero point, which oneDNN takes as an i32.
void add_zero_point(Call& call, Plan& plan, const Argument& of, const char* name, int input) {
  plan.settings.push_back(
      {[of](dnnl::primitive_attr& attributes) { attributes.set_zero_points_mask(of.value, 0); },
       fmt::format("set_zero_points_mask({}, 0)", of.text)});
  plan.bind(Operand{
      .name = name,
      .argument = {DNNL_ARG_ATTR_ZERO_POINTS | of.value, "DNNL_ARG_ATTR_ZERO_POINTS | " + of.text},
      .view = input_view(call, input),
      .placement = Operand::Placement::in_converted_copy,
      .wanted = Layout::row_major(DType::i32, {1})});
}

Plan scaled_reorder(Call& call, const Argument& quantized) {
  Plan plan = reorder(call, input_view(call, 0));
  add_scales(call, plan, quantized, "scale", 1);
  add_zero_point(call, plan, quantized, "zero_point", 2);
  return plan;
}

// QLinearMatMul and QLinearConv have their scales and zero points at the same positions.
Plan requantized(Call& call, Plan plan, int channel_axis) {
  add_scales(call, plan, SPELLED(DNNL_ARG_SRC), "src_scale", 1);
  add_zero_point(call, plan, SPELLED(DNNL_ARG_SRC), "src_zero_point", 2);
  add_scales(call, plan, SPELLED(DNNL_ARG_WEIGHTS), "weights_scales", 4, 1 << channel_axis);
  add_scales(call, plan, SPELLED(DNNL_ARG_DST), "dst_scale", 6);
  add_zero_point(call, plan, SPELLED(DNNL_ARG_DST), "dst_zero_point", 7);
  return plan;
}

Plan product(Call& call, int second) {
  return unless_from_nothing(
      call, PLAN_OF(call, matmul, source(call, input_view(call, 0)),
                    weights(call, input_view(call, second)), output(output_view(call))));
}

}  // namespace

Plan quantize(Call& call) { return scaled_reorder(call, SPELLED(DNNL_ARG_DST)); }

Plan dequantize(Call& call) { return scaled_reorder(call, SPELLED(DNNL_ARG_SRC)); }

Plan integer_matmul(Call& call) {
  Plan plan = product(call, 1);
  add_zero_point(call, plan, SPELLED(DNNL_ARG_SRC), "src_zero_point", 2);
  return plan;
}

Plan quantized_matmul(Call& call) { return requantized(call, product(call, 3), 1); }

Plan quantized_convolution(Call& call) {
  const Operand src = source(call, input_view(call, 0));
  const DimList strides = {call["s"], call["s"]};
  const DimList pads = {call["p"], call["p"]};
  const Plan plan =
      PLAN_OF(call, convolution_forward, propagation(call), SPELLED(algorithm::convolution_direct),
              src, weights(call, input_view(call, 3)), destination(call, output_view(call), src),
              strides, pads, pads);
  return requantized(call, plan, 0);
}

}  // namespace kernels::onednn
