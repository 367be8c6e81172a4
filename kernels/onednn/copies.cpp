// Translates Cast, Transpose and Concat into oneDNN's reorder and concat primitives.

#include "kernels/common/input_values.hpp"
#include "kernels/onednn/translations.hpp"

namespace kernels::onednn {

Plan reorder(Call& call, View from) {
  return PLAN_OF(call, reorder, source(call, std::move(from)), Engine(),
                 output(output_view(call), call.attr_text("dnnl_target")));
}

// The developer guide's "Reorder" and "Data Types": a conversion to an integer rounds to nearest
// and saturates, where ONNX truncates and wraps.
Plan cast(Call& call) {
  const DType to = call.output(0).dtype;
  const auto differs_from_onnx = [&](double value) {
    return value != std::trunc(value) ||
           (to == DType::i8 && (value < INT8_MIN || value > INT8_MAX)) ||
           (to == DType::u8 && (value < 0 || value > UINT8_MAX));
  };
  if (!is_float(to) && holds_any(*call.input(0), differs_from_onnx))
    call.unsupported("a conversion to an integer rounds and saturates");
  return reorder(call, input_view(call, 0));
}

Plan transpose(Call& call) {
  const Layout stored = input_view(call, 0).layout;
  const shapefuzz::Ints order = call.attr_list("perm");
  View permuted = input_view(call, 0);
  for (int axis = 0; axis < stored.rank(); ++axis) {
    const int from = order.empty() ? stored.rank() - 1 - axis : axis_of(order[axis], stored);
    permuted.layout.dims[axis] = stored.dims[from];
    permuted.layout.strides[axis] = stored.strides[from];
  }
  return reorder(call, permuted);
}

Plan concat(Call& call) {
  std::vector<Operand> pieces;
  pieces.reserve(call.input_count());
  for (int index = 0; index < call.input_count(); ++index) {
    pieces.push_back(
        input(fmt::format("src{}", index),
              {DNNL_ARG_MULTIPLE_SRC + index, fmt::format("DNNL_ARG_MULTIPLE_SRC + {}", index)},
              input_view(call, index), call.attr_text("dnnl_source")));
  }
  const int64_t axis = axis_of(call.attr("axis"), pieces[0].view.layout);
  const char* format = call.attr_text("dnnl_target");
  const Operand dst = output(output_view(call), format);
  if (format != std::string_view("any")) return PLAN_OF(call, concat, dst, axis, pieces);

  // Given no destination, the library works out its dims as well as its format.
  Plan plan = PLAN_OF(call, concat, axis, pieces);
  plan.bind(dst);
  plan.infers_shape = true;
  return plan;
}

}  // namespace kernels::onednn
