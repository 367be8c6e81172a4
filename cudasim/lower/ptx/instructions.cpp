// Chooses how to emit each PTX instruction, and emits those that take only a line or two.

#include <set>

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {

void PtxEmitter::emit_instruction(PtxOpcode& opcode) {
  using Handler = void (PtxEmitter::*)(PtxOpcode&);
  static const std::map<std::string_view, Handler> handlers = {
      {"mov", &PtxEmitter::move},
      {"call", &PtxEmitter::call},
      {"ret", &PtxEmitter::leave},
      {"copysign", &PtxEmitter::copy_sign},
      {"testp", &PtxEmitter::test_property},
      {"ld", &PtxEmitter::load_or_store},
      {"ldu", &PtxEmitter::load_or_store},
      {"st", &PtxEmitter::load_or_store},
      {"atom", &PtxEmitter::atomic},
      {"red", &PtxEmitter::atomic},
      {"cp", &PtxEmitter::async_copy},
      {"cvta", &PtxEmitter::address_space},
      {"isspacep", &PtxEmitter::address_space},
      {"mapa", &PtxEmitter::cluster_address},
      {"getctarank", &PtxEmitter::cluster_address},
      {"tensormap", &PtxEmitter::tensor_map},
      {"membar", &PtxEmitter::fence},
      {"fence", &PtxEmitter::fence},
      {"setmaxnreg", &PtxEmitter::set_registers},
      {"wgmma", &PtxEmitter::warpgroup_instruction},
      {"stmatrix", &PtxEmitter::matrix_instruction},
      {"elect", &PtxEmitter::warp_instruction},
      {"bar", &PtxEmitter::barrier},
      {"barrier", &PtxEmitter::barrier},
      {"mbarrier", &PtxEmitter::mbarrier},
      {"wmma", &PtxEmitter::matrix_instruction},
      {"mma", &PtxEmitter::matrix_instruction},
      {"ldmatrix", &PtxEmitter::matrix_instruction},
      {"shfl", &PtxEmitter::warp_instruction},
      {"vote", &PtxEmitter::warp_instruction},
      {"match", &PtxEmitter::warp_instruction},
      {"redux", &PtxEmitter::warp_instruction}};
  // A launch ends before the next starts, so no grid has to wait for another.
  static const std::set<std::string_view> without_effect = {"prefetch", "prefetchu", "pmevent",
                                                            "applypriority", "griddepcontrol"};

  const std::string& name = opcode.name();
  if (const auto handler = handlers.find(name); handler != handlers.end()) {
    (this->*handler->second)(opcode);
    opcode.finish();
  } else if (name == "selp") {
    const Scalar type = opcode.require_type().scalar;
    output(ir_.CreateSelect(input_predicate(3), input(1, type), input(2, type)));
  } else if (name == "cvt" && opcode.take("rna") && opcode.take("tf32")) {
    round_to_tf32(ir_.constant(1));
  } else if (name == "cvt" && statement_->opcode == "cvt.rn.tf32.f32") {
    round_to_tf32(ir_.CreateAnd(ir_.CreateLShr(input32(1), 13), 1));
  } else if (const auto format = opcode.find_fp8_format(); format && name == "cvt") {
    convert_fp8(opcode, *format);
  } else if (name == "bra") {
    ir_.CreateBr(labels_.at(operand(0).terms.at(0)));
    ir_.SetInsertPoint(ir_.make_block());
  } else if (name == "createpolicy") {
    output(ir_.getInt64(0));
  } else if (name == "activemask") {
    output(ir_.call_hook("cudasim_active_lanes", ir_.getInt32Ty(), {ir_.constant(0)}));
  } else if (name == "nanosleep") {
    ir_.call_hook("cudasim_sleep", ir_.getVoidTy(), {});
  } else if (name == "exit") {
    ir_.call_hook(exit_marker, ir_.getVoidTy(), {});
  } else if (name == "trap" || name == "brkpt") {
    ir_.call_hook("cudasim_trap", ir_.getVoidTy(), {});
  } else if (!without_effect.contains(name)) {
    arithmetic(opcode);
  }
}

}  // namespace shapefuzz::cudasim
