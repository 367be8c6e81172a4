// Makes a plan's call, with all of its memory between guard pages.

#include <memory>

#include "kernels/onednn/plan.hpp"

namespace kernels::onednn {
namespace {

using Placement = Operand::Placement;

class GuardedMemory {
 public:
  dnnl::memory allocate(const dnnl::memory::desc& descriptor) {
    // The developer guide's "API" page asks for no alignment on a CPU.
    constexpr std::size_t alignment = 16;
    void* block = shapefuzz::allocate_guarded(descriptor.get_size(), alignment);
    if (block == nullptr) throw dnnl::error(dnnl_out_of_memory, "could not allocate memory");
    blocks_.emplace_back(block, shapefuzz::free_guarded);
    return {descriptor, cpu_engine(), block};
  }

 private:
  std::vector<std::unique_ptr<void, void (*)(void*)>> blocks_;
};

dnnl::memory memory_of(const View& view) {
  return {view.layout.descriptor(), cpu_engine(), view.data};
}

void copy(const dnnl::stream& stream, dnnl::memory from, dnnl::memory to) {
  dnnl::reorder(from, to).execute(stream, from, to);
}

dnnl::primitive_attr attributes_of(const Plan& plan) {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  for (const Setting& apply : plan.settings) apply.value(attributes);
  dnnl::post_ops chain;
  for (const PostOperation& append : plan.post_operations) append.value(chain);
  attributes.set_post_ops(chain);
  return attributes;
}

void execute(Call& call, const Plan& plan) {
  const dnnl::primitive_desc_base descriptor = plan.create(attributes_of(plan));
  if (plan.infers_shape) call.set_output_shape(0, descriptor.dst_desc(0).get_dims());

  dnnl::stream stream(cpu_engine());
  GuardedMemory guarded;
  std::unordered_map<int, dnnl::memory> arguments = {
      {DNNL_ARG_SCRATCHPAD, guarded.allocate(descriptor.scratchpad_desc())}};
  for (const Operand& operand : plan.operands) {
    const int argument = operand.argument.value;
    dnnl::memory& memory = arguments[argument];
    if (operand.placement == Placement::in_view) {
      memory = memory_of(operand.view);
    } else if (operand.placement == Placement::in_copy_of_source) {
      memory = arguments.at(DNNL_ARG_SRC);
    } else if (operand.placement == Placement::in_converted_copy) {
      memory = guarded.allocate(value_of(operand));
    } else {
      memory = guarded.allocate(descriptor.query_md(dnnl::query::exec_arg_md, argument));
    }
    if (operand.is_copied() && !operand.is_output) copy(stream, memory_of(operand.view), memory);
  }

  dnnl::primitive(descriptor.get()).execute(stream, arguments);
  for (const Operand& operand : plan.operands) {
    if (operand.is_copied() && operand.is_output)
      copy(stream, arguments.at(operand.argument.value), memory_of(operand.view));
  }
  stream.wait();
}

}  // namespace

const dnnl::engine& cpu_engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

void run(Call& call, const Plan& plan) {
  try {
    execute(call, plan);
  } catch (const dnnl::error& error) {
    // The rest is advice on how to learn more.
    const std::string_view message = error.what();
    const std::string gist(message.substr(0, message.find(". ")));
    if (error.status == dnnl_unimplemented) call.unsupported(("unimplemented: " + gist).c_str());
    if (plan.why_no_answer == nullptr) call.reject(gist.c_str());
  }
  if (plan.why_no_answer != nullptr) call.unsupported(plan.why_no_answer);
}

}  // namespace kernels::onednn
