// Describes one case as a call of one oneDNN primitive. run.cpp makes the call, and reproducer.cpp
// prints it.
#pragma once

#include <functional>

#include "kernels/onednn/operand.hpp"

namespace kernels::onednn {

// Returns the engine. It is created on first use, which must come after set_up_machine.
const dnnl::engine& cpu_engine();

// Stands for the engine among a primitive descriptor's arguments.
struct Engine {};
inline std::string text_of(Engine /*engine*/) { return "cpu"; }
inline const dnnl::engine& value_of(Engine /*engine*/) { return cpu_engine(); }

using PostOperation = Spelled<std::function<void(dnnl::post_ops&)>>;

using Setting = Spelled<std::function<void(dnnl::primitive_attr&)>>;

struct Plan {
  // The constructor of the primitive descriptor, and its arguments before the attributes.
  const char* primitive = "";
  std::vector<std::string> arguments;
  std::function<dnnl::primitive_desc_base(const dnnl::primitive_attr&)> create;
  int skipped_implementations = 0;

  std::vector<Operand> operands;
  std::vector<Setting> settings;
  std::vector<PostOperation> post_operations;
  // Whether the library works out the destination's dims.
  bool infers_shape = false;
  // If not null, says why the library promises no answer for this case. The call is still made,
  // since it must not crash.
  const char* why_no_answer = nullptr;

  void bind(const Operand& operand) { operands.push_back(operand); }
  void bind(const std::vector<Operand>& list) {
    operands.insert(operands.end(), list.begin(), list.end());
  }
  template <class Other>
  void bind(const Other& /*argument*/) {}
};

// Returns how many entries to skip in the library's list of implementations, whose last is its
// reference code. `all` is longer than any such list.
inline int implementations_to_skip(Call& call) {
  constexpr int all = 99;
  const std::string_view which = call.attr_text("dnnl_implementation");
  return which == "first" ? 0 : which == "second" ? 1 : all;
}

// Builds a plan from the arguments of Primitive::primitive_desc that follow the engine, with an
// Operand in place of each memory descriptor.
template <class Primitive, class... Arguments>
Plan plan_of(Call& call, const char* primitive, const Arguments&... arguments) {
  using Descriptor = typename Primitive::primitive_desc;
  constexpr bool has_list = std::is_base_of_v<dnnl::primitive_desc, Descriptor>;
  Plan plan{primitive, {text_of(Engine()), text_of(arguments)...}};
  if (has_list) plan.skipped_implementations = implementations_to_skip(call);
  plan.create = [=, &call,
                 skips = plan.skipped_implementations](const dnnl::primitive_attr& attributes) {
    Descriptor descriptor(cpu_engine(), value_of(arguments)..., attributes);
    for (int skipped = 0; skipped < skips; ++skipped) {
      bool has_next = false;
      if constexpr (has_list) has_next = descriptor.next_impl();
      if (!has_next && skips == 1) call.unsupported("there is no second implementation");
    }
    return descriptor;
  };
  (plan.bind(arguments), ...);
  return plan;
}

#define PLAN_OF(call, primitive, ...) plan_of<dnnl::primitive>(call, #primitive, __VA_ARGS__)

void run(Call& call, const Plan& plan);
shapefuzz::NativeCall reproducer_of(Call& call, const Plan& plan);

}  // namespace kernels::onednn
