#include "kernels/onednn/operand.hpp"

namespace kernels::onednn {
namespace {

using Placement = Operand::Placement;

bool keeps_our_output(Call& call, const Operand& source) {
  return source.described().is_row_major() || call.attr_text("dnnl_destination") == "row_major";
}

}  // namespace

View input_view(Call& call, int index) {
  View view{Layout::of(*call.input(index)), call.input(index)->data, input_name(index)};
  // oneDNN's memory_desc_strides_check, in src/common/memory_desc.cpp, requires each axis's stride
  // to span all of the axes inside it.
  if (view.layout.interleaves()) call.unsupported("the strides interleave");
  return view;
}

View output_view(Call& call, int index) {
  for (int input = 0; index == 0 && input < call.input_count(); ++input) {
    if (is_in_place(call, input)) return input_view(call, input);
  }
  return {Layout::of(call.output(index)), call.output(index).data, fmt::format("out{}", index)};
}

Operand input(std::string name, Argument argument, View view, std::string_view format) {
  Operand operand{std::move(name), std::move(argument), std::move(view)};
  if (format == "given") return operand;
  operand.placement = Placement::in_copy;
  operand.wanted = operand.view.layout.in_format(format);
  return operand;
}

Operand output(View view, std::string_view format) {
  Operand operand = input("dst", SPELLED(DNNL_ARG_DST), std::move(view), format);
  operand.is_output = true;
  return operand;
}

Operand opaque(std::string name, Argument argument) {
  return {std::move(name), std::move(argument), {}, Placement::opaque};
}

Operand source(Call& call, View view) {
  return input("src", SPELLED(DNNL_ARG_SRC), std::move(view), call.attr_text("dnnl_source"));
}

Operand weights(Call& call, View view) {
  return input("weights", SPELLED(DNNL_ARG_WEIGHTS), std::move(view),
               call.attr_text("dnnl_weights"));
}

Operand bias(View view) { return input("bias", SPELLED(DNNL_ARG_BIAS), std::move(view), "given"); }

Operand destination(Call& call, View view, const Operand& source) {
  return output(std::move(view), keeps_our_output(call, source) ? "given" : "any");
}

Operand destination_like(Call& call, View view, const Operand& source) {
  Operand operand = output(std::move(view));
  if (is_in_place(call) ? source.placement == Placement::in_view : keeps_our_output(call, source))
    return operand;
  operand.placement = is_in_place(call) ? Placement::in_copy_of_source : Placement::in_copy;
  operand.wanted = source.described();
  return operand;
}

std::vector<dnnl::memory::desc> value_of(const std::vector<Operand>& operands) {
  std::vector<dnnl::memory::desc> descriptors;
  descriptors.reserve(operands.size());
  for (const Operand& operand : operands) descriptors.push_back(value_of(operand));
  return descriptors;
}

}  // namespace kernels::onednn
