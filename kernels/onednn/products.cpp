// Translates MatMul and Gemm into oneDNN's matmul and inner product primitives.

#include "kernels/onednn/translations.hpp"

namespace kernels::onednn {
namespace {

constexpr int64_t at_run_time = DNNL_RUNTIME_DIM_VAL;

// The developer guide's "Matrix Multiplication" asks for a stride of 1 on one of the last two axes.
Operand checked_matrix(Call& call, Operand matrix) {
  if (!matrix.is_copied() &&
      std::count(matrix.view.layout.strides.end() - 2, matrix.view.layout.strides.end(), 1) == 0)
    call.unsupported("neither axis of a matrix is contiguous");
  return matrix;
}

Operand source_matrix(Call& call, View view) {
  return checked_matrix(call, source(call, std::move(view)));
}

// Marks the number of rows, and optionally of columns, as unknown until the primitive is executed.
void hide_dims(Operand& matrix, bool hides_columns) {
  Layout layout = matrix.view.layout;
  const int rows = layout.rank() - 2;
  const int contiguous = layout.strides[rows + 1] == 1 ? rows + 1 : rows;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    // A row's stride does not depend on the number of rows.
    const bool is_known = axis == contiguous || (axis == rows && !hides_columns);
    if (!is_known) layout.strides[axis] = at_run_time;
  }
  layout.dims[rows] = at_run_time;
  if (hides_columns) layout.dims[rows + 1] = at_run_time;
  matrix.wanted = layout;
}

View transposed_if(Call& call, int index, const char* attribute) {
  View view = input_view(call, index);
  if (call.attr(attribute) != 0) view.layout = view.layout.with_axes_swapped(0, 1);
  return view;
}

template <class... Bias>
Plan gemm_with(Call& call, const Bias&... any_bias) {
  Plan plan = PLAN_OF(call, matmul, source_matrix(call, transposed_if(call, 0, "transA")),
                      checked_matrix(call, weights(call, transposed_if(call, 1, "transB"))),
                      any_bias..., output(output_view(call)));
  if (const auto alpha = call.attr<float>("alpha"); alpha != 1) {
    plan.post_operations.push_back(
        {[=](dnnl::post_ops& chain) { chain.append_eltwise(algorithm::eltwise_linear, alpha, 0); },
         fmt::format("append_eltwise(algorithm::eltwise_linear, {}, 0)", text_of(alpha))});
  }
  return unless_from_nothing(call, plan);
}

}  // namespace

Plan matmul(Call& call) {
  View a = input_view(call, 0);
  View b = input_view(call, 1);
  View y = output_view(call);
  // A vector becomes a matrix, and all three get one rank.
  DimList dims(call.output(0).shape.begin(), call.output(0).shape.end());
  if (b.layout.rank() == 1) {
    b.layout = b.layout.with_axis_at(1);
    dims.push_back(1);
  }
  if (a.layout.rank() == 1) dims.insert(dims.end() - 1, 1);
  y.layout = Layout::row_major(y.layout.dtype, dims);
  a.layout = a.layout.with_rank(y.layout.rank());
  b.layout = b.layout.with_rank(y.layout.rank());

  Operand src = source_matrix(call, a);
  Operand factor = checked_matrix(call, weights(call, b));
  Operand dst = output(y);
  // According to the developer guide, a tensor with run-time dims cannot have the format `any`.
  const std::string_view hidden = call.attr_text("dnnl_runtime_dims");
  if (hidden != "none" && !src.is_copied()) {
    const bool hides_all = hidden == "all" && !factor.is_copied();
    hide_dims(src, hides_all);
    hide_dims(dst, hides_all);
    if (hides_all) hide_dims(factor, true);
  }
  return unless_from_nothing(call, PLAN_OF(call, matmul, src, factor, dst));
}

Plan gemm(Call& call) {
  if (!call.has("c")) return gemm_with(call);
  View c = input_view(call, 2);
  c.layout = c.layout.with_rank(2);
  if (call.attr<float>("alpha") == 1) return gemm_with(call, bias(c));

  // alpha is applied after the bias, so c has to be added by a later post-op.
  const Operand addend =
      input("addend", SPELLED(DNNL_ARG_ATTR_MULTIPLE_POST_OP(1) | DNNL_ARG_SRC_1), c, "given");
  Plan plan = gemm_with(call);
  plan.bind(addend);
  plan.post_operations.push_back(
      {[=](dnnl::post_ops& chain) { chain.append_binary(algorithm::binary_add, value_of(addend)); },
       fmt::format("append_binary(algorithm::binary_add, {})", text_of(addend))});
  return plan;
}

Plan accumulating_gemm(Call& call) {
  const auto beta = call.attr<float>("beta");
  Plan plan = gemm_with(call);
  plan.post_operations.push_back({[=](dnnl::post_ops& chain) { chain.append_sum(beta); },
                                  fmt::format("append_sum({})", text_of(beta))});
  return plan;
}

Plan inner_product(Call& call) {
  const auto plan_with = [&](const auto&... any_bias) {
    return PLAN_OF(call, inner_product_forward, propagation(call),
                   source(call, input_view(call, 0)), weights(call, input_view(call, 1)),
                   any_bias..., output(output_view(call)));
  };
  return unless_without_weights(call,
                                call.has("c") ? plan_with(bias(input_view(call, 2))) : plan_with());
}

}  // namespace kernels::onednn
