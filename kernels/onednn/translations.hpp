// Declares the translations from ONNX's operators to oneDNN's primitives.
#pragma once

#include "kernels/onednn/plan.hpp"

namespace kernels::onednn {

using Algorithm = Spelled<algorithm>;

inline bool is_training(Call& call) { return call.attr_text("dnnl_propagation") == "training"; }

inline Spelled<prop_kind> propagation(Call& call) {
  return is_training(call) ? SPELLED(prop_kind::forward_training)
                           : SPELLED(prop_kind::forward_inference);
}

inline int axis_of(int64_t axis, const Layout& layout) {
  return static_cast<int>(axis < 0 ? axis + layout.rank() : axis);
}

// dnnl.hpp, on memory: given a zero-volume tensor, a primitive "typically does not perform any
// computations", and zero-volume weights are an error.
inline constexpr const char* zero_volume = "nothing is computed from a zero-volume tensor";

// These return the plan, marked as promising no answer if it would fill an output from an empty
// source, or if its weights are empty.
inline Plan unless_from_nothing(Call& call, Plan plan) {
  if (call.input(0)->elements == 0 && call.output(0).elements > 0) plan.why_no_answer = zero_volume;
  return plan;
}

inline Plan unless_without_weights(Call& call, Plan plan) {
  if (call.input(1)->elements == 0) plan.why_no_answer = zero_volume;
  return plan;
}

// elementwise.cpp
Plan eltwise(Call& call, const Algorithm& kind, float alpha, float beta);
Plan leaky_relu(Call& call);
Plan gelu(Call& call);
Plan clip(Call& call);
Plan power(Call& call);
// `bits` is for decline_wide_integers.
Plan binary(Call& call, const Algorithm& kind, int bits);
Plan where(Call& call);
Plan sum(Call& call);

// statistics.cpp
Plan reduction(Call& call, const Algorithm& kind);
Plan softmax(Call& call, const Algorithm& kind);
Plan layer_normalization(Call& call);
Plan rms_normalization(Call& call);
Plan group_normalization(Call& call);
Plan batch_normalization(Call& call);

// products.cpp
Plan matmul(Call& call);
Plan gemm(Call& call);
Plan accumulating_gemm(Call& call);
Plan inner_product(Call& call);

// quantized.cpp
Plan quantize(Call& call);
Plan dequantize(Call& call);
Plan integer_matmul(Call& call);
Plan quantized_matmul(Call& call);
Plan quantized_convolution(Call& call);

// windows.cpp
Plan convolution(Call& call);
Plan deconvolution(Call& call);
Plan max_pooling(Call& call);
Plan average_pooling(Call& call);

// copies.cpp
Plan reorder(Call& call, View from);
Plan cast(Call& call);
Plan transpose(Call& call);
Plan concat(Call& call);

}  // namespace kernels::onednn
