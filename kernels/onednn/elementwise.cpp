// Translates ONNX's elementwise operators into oneDNN's eltwise, binary and sum primitives.

#include "kernels/common/input_values.hpp"
#include "kernels/onednn/translations.hpp"
#include "kernels/onednn/values.hpp"

namespace kernels::onednn {
namespace {

// The library broadcasts only among tensors of one rank.
View at_rank_of_output(Call& call, int index) {
  View view = input_view(call, index);
  view.layout = view.layout.with_rank(output_view(call).layout.rank());
  return view;
}

Operand second_source(Call& call, int index) {
  const std::string_view format = call.attr_text("dnnl_second_source");
  return input("src1", SPELLED(DNNL_ARG_SRC_1), at_rank_of_output(call, index),
               format == "alike" ? call.attr_text("dnnl_source") : format);
}

Operand binary_destination(Call& call, const Operand& src) {
  return (is_in_place(call) ? destination_like : destination)(call, output_view(call), src);
}

float limit_or(Call& call, const char* name, float none) {
  return call.has(name) ? call.attr<float>(name) : none;
}

}  // namespace

Plan eltwise(Call& call, const Algorithm& kind, float alpha, float beta) {
  decline_wide_integers(call, exact_bits);
  const Operand src = source(call, input_view(call, 0));
  return PLAN_OF(call, eltwise_forward, propagation(call), kind, src,
                 destination_like(call, output_view(call), src), alpha, beta);
}

Plan leaky_relu(Call& call) {
  return eltwise(call, SPELLED(algorithm::eltwise_relu), call.attr<float>("alpha"), 0);
}

Plan gelu(Call& call) {
  const bool is_exact = call.attr_text("approximate") == "none";
  return eltwise(
      call, is_exact ? SPELLED(algorithm::eltwise_gelu_erf) : SPELLED(algorithm::eltwise_gelu_tanh),
      0, 0);
}

Plan clip(Call& call) {
  const float low = limit_or(call, "min", -INFINITY);
  const float high = limit_or(call, "max", INFINITY);
  // The developer guide's "Eltwise" defines it only for beta >= alpha.
  if (low > high) call.unsupported("the lower limit is above the upper");
  return eltwise(call, SPELLED(algorithm::eltwise_clip), low, high);
}

Plan power(Call& call) {
  return eltwise(call, SPELLED(algorithm::eltwise_pow), 1, element_at<float>(*call.input(1), 0));
}

Plan binary(Call& call, const Algorithm& kind, int bits) {
  decline_wide_integers(call, bits);
  const Operand src = source(call, at_rank_of_output(call, 0));
  return PLAN_OF(call, binary, kind, src, second_source(call, 1), binary_destination(call, src));
}

Plan where(Call& call) {
  decline_wide_integers(call, exact_bits);
  const Operand src = source(call, at_rank_of_output(call, 1));
  const Operand condition = input("condition", SPELLED(DNNL_ARG_SRC_2), at_rank_of_output(call, 0),
                                  call.attr_text("dnnl_source"));
  // According to the developer guide's "Binary", the condition has the first source's dims and
  // layout, and never broadcasts.
  const DimList dims = output_view(call).layout.dims;
  if (condition.view.layout.dims != dims || src.view.layout.dims != dims)
    call.unsupported("the condition and the first source do not broadcast");
  return PLAN_OF(call, binary, SPELLED(algorithm::binary_select), src, second_source(call, 2),
                 condition, binary_destination(call, src));
}

Plan sum(Call& call) {
  decline_wide_integers(call, exact_bits - 1);
  const char* format = call.attr_text("dnnl_source");
  const std::vector<Operand> terms = {
      input("src", SPELLED(DNNL_ARG_MULTIPLE_SRC), input_view(call, 0), format),
      input("src1", SPELLED(DNNL_ARG_MULTIPLE_SRC + 1), input_view(call, 1), format)};
  return PLAN_OF(call, sum, destination(call, output_view(call), terms[0]),
                 std::vector<float>{1, 1}, terms);
}

}  // namespace kernels::onednn
