// One case as a call of one primitive. run.cpp makes the call, and reproducer.cpp prints it.
#pragma once

#include <functional>

#include "kernels/onednn/operand.hpp"

namespace kernels::onednn {

// Made on first use, which must come after the instruction set is settled.
const dnnl::engine& cpu_engine();

// Stands for the engine among a primitive descriptor's arguments.
struct Engine {};
inline std::string text_of(Engine /*engine*/) { return "cpu"; }
inline const dnnl::engine& value_of(Engine /*engine*/) { return cpu_engine(); }

using PostOperation = Spelled<std::function<void(dnnl::post_ops&)>>;

struct Plan {
  // The constructor of the primitive descriptor, and its arguments before the attributes.
  const char* primitive = "";
  std::vector<std::string> arguments;
  std::function<dnnl::primitive_desc_base(const dnnl::primitive_attr&)> create;
  int skipped_implementations = 0;

  std::vector<Operand> operands;
  std::vector<PostOperation> post_operations;
  // Whether the library works out the destination's dims.
  bool infers_shape = false;
  // If set, why the library promises no answer. The call is still made, since it must be safe.
  const char* why_no_answer = nullptr;

  void bind(const Operand& operand) { operands.push_back(operand); }
  void bind(const std::vector<Operand>& list) {
    operands.insert(operands.end(), list.begin(), list.end());
  }
  template <class Other>
  void bind(const Other& /*argument*/) {}
};

// How far `dnnl_implementation` goes down the library's list, which ends with its reference code.
inline int implementations_to_skip(Call& call) {
  constexpr int all = 99;
  const std::string_view which = call.attr_text("dnnl_implementation");
  return which == "first" ? 0 : which == "second" ? 1 : all;
}

// Takes the arguments of Primitive::primitive_desc after the engine, with operands for descriptors.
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
