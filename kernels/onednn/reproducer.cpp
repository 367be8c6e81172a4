// Prints a plan's call as C++, step for step as run.cpp makes it.

#include "kernels/onednn/machine.hpp"
#include "kernels/onednn/plan.hpp"

namespace kernels::onednn {
namespace {

using Placement = Operand::Placement;

constexpr const char* heading = R"(#include <oneapi/dnnl/dnnl.hpp>

using namespace dnnl;
using data_type = memory::data_type;
using format_tag = memory::format_tag;
)";

constexpr const char* memory_for = R"(auto memory_for = [&](int argument) {
  const memory::desc layout = pd.query_md(query::exec_arg_md, argument);
  return memory(layout, cpu, allocate<char>(layout.get_size()));
};
)";

std::string copy(const std::string& from, const std::string& to) {
  return fmt::format("reorder({0}, {1}).execute(queue, {0}, {1});\n", from, to);
}

std::string memory_of(const std::string& name, const View& view) {
  return fmt::format("memory {}({}, cpu, {});\n", name, view.layout.text(), view.pointer);
}

std::string allocation(Call& call, int index) {
  return fmt::format("auto* out{} = allocate<{}>({});\n", index,
                     cpp_type_of(call.output(index).dtype), call.output(index).elements);
}

std::string views(Call& call, const Plan& plan) {
  std::string text;
  for (int index = 0; index < call.output_count(); ++index) {
    if (output_view(call, index).pointer.starts_with("out")) text += allocation(call, index);
  }
  for (const Operand& operand : plan.operands) {
    if (operand.placement != Placement::opaque) text += memory_of(operand.name, operand.view);
  }
  return text;
}

std::string creation(const Plan& plan) {
  std::string text = "primitive_attr attr;\nattr.set_scratchpad_mode(scratchpad_mode::user);\n";
  for (const Setting& setting : plan.settings) text += "attr." + setting.text + ";\n";
  if (!plan.post_operations.empty()) {
    text += "post_ops chain;\n";
    for (const PostOperation& append : plan.post_operations) text += "chain." + append.text + ";\n";
    text += "attr.set_post_ops(chain);\n";
  }
  text += fmt::format("{}::primitive_desc pd({}, attr);\n", plan.primitive,
                      fmt::join(plan.arguments, ", "));
  if (plan.skipped_implementations > 0)
    text += plan.skipped_implementations == 1 ? "pd.next_impl();\n" : "while (pd.next_impl()) {}\n";
  return text + (plan.infers_shape ? "answer_shape(0, pd.dst_desc().get_dims());\n" : "");
}

std::string execution(const Plan& plan) {
  std::string before = memory_for;
  std::string after;
  std::string arguments;
  for (const Operand& operand : plan.operands) {
    std::string memory = operand.name;
    if (operand.placement == Placement::in_copy_of_source) {
      memory = "src_copy";
    } else if (operand.placement == Placement::in_converted_copy) {
      memory += "_copy";
      before += fmt::format("memory {}({}, cpu);\n", memory, text_of(operand));
    } else if (operand.placement != Placement::in_view) {
      if (operand.is_copied()) memory += "_copy";
      before += fmt::format("memory {} = memory_for({});\n", memory, operand.argument.text);
    }
    if (operand.is_copied() && !operand.is_output) before += copy(operand.name, memory);
    if (operand.is_copied() && operand.is_output) after += copy(memory, operand.name);
    arguments += fmt::format("{{{}, {}}}, ", operand.argument.text, memory);
  }
  return fmt::format(
      "{}primitive(pd.get()).execute(queue, {{{}{{DNNL_ARG_SCRATCHPAD, memory_for(DNNL_ARG_SCRATCHPAD)}}}});\n{}",
      before, arguments, after);
}

std::string answers(Call& call) {
  std::string gathering;
  std::string text;
  for (int index = 0; index < call.output_count(); ++index) {
    View view = output_view(call, index);
    // In place over a strided input.
    if (!view.layout.is_row_major()) {
      const View dense{Layout::row_major(view.layout.dtype, view.layout.dims), nullptr, "out0"};
      gathering = allocation(call, index) + memory_of("strided", view) + memory_of("dense", dense) +
                  copy("strided", "dense");
      view = dense;
    }
    text += fmt::format("answer({}, {}, {{{}}});\n", index, view.pointer,
                        listed(call.output(index).shape));
  }
  return gathering + "queue.wait();\n" + text;
}

}  // namespace

shapefuzz::NativeCall reproducer_of(Call& call, const Plan& plan) {
  shapefuzz::NativeCall source{.heading = heading, .refusal = "dnnl::error"};
  write_machine(call, source);
  source.body += "engine cpu(engine::kind::cpu, 0);\nstream queue(cpu);\n" + views(call, plan) +
                 creation(plan) + execution(plan) +
                 (plan.why_no_answer == nullptr ? answers(call) : "queue.wait();\n");
  return source;
}

}  // namespace kernels::onednn
