#include "cudasim/lower/taint.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include "cudasim/lower/builder.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Value;

// Returns whether the instruction can mask garbage away, or pack it beside a good value that is
// later extracted alone. Its result is then tainted only if all of its variable operands are.
bool may_discard_an_operand(const llvm::Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case llvm::Instruction::And:
    case llvm::Instruction::Or:
    case llvm::Instruction::Mul:
    case llvm::Instruction::InsertValue:
    case llvm::Instruction::InsertElement:
    case llvm::Instruction::ShuffleVector: return true;
    default: return callee_name(&instruction) == "cudasim_integer";
  }
}

class Propagation {
 public:
  Propagation(llvm::Function& function, const TaintFlow& flow)
      : ir_(function.getContext()), clean_(ir_.constant(0)), taints_(flow.sources) {}

  Value* taint_of(Value* value) const {
    Value* taint = taints_.lookup(value);
    return taint == nullptr ? clean_ : taint;
  }

  void visit(llvm::Instruction& instruction) {
    if (taints_.contains(&instruction) || instruction.getType()->isVoidTy()) return;
    ir_.SetInsertPoint(&instruction);
    Value* taint = derive(instruction);
    taints_[&instruction] = taint;
  }

  void finish_phis() {
    for (const auto& [phi, taint] : phis_) {
      for (const llvm::Use& incoming : phi->incoming_values()) {
        taint->addIncoming(taint_of(incoming), phi->getIncomingBlock(incoming));
      }
    }
  }

 private:
  Value* derive(llvm::Instruction& instruction) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      return phis_.emplace_back(phi, ir_.CreatePHI(ir_.getInt32Ty(), 0)).second;
    }
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) return derive(*select);
    if (llvm::isa<llvm::AllocaInst>(instruction) || !computes_only(instruction)) return clean_;

    const bool needs_all = may_discard_an_operand(instruction);
    Value* taint = nullptr;
    for (Value* operand : instruction.operands()) {
      if (llvm::isa<llvm::Constant>(operand)) continue;
      Value* next = taint_of(operand);
      taint = taint == nullptr ? next : needs_all ? both(taint, next) : either(taint, next);
    }
    return taint == nullptr ? clean_ : taint;
  }

  Value* derive(llvm::SelectInst& select) {
    Value* condition = select.getCondition();
    if (condition->getType()->isVectorTy()) return clean_;
    Value* if_true = taint_of(select.getTrueValue());
    Value* if_false = taint_of(select.getFalseValue());
    Value* chosen = if_true == if_false ? if_true : ir_.CreateSelect(condition, if_true, if_false);
    // A select of booleans is && or ||, where the other operand may decide the result whatever the
    // condition is. So the condition's taint does not count there.
    return select.getType()->isIntegerTy(1) ? chosen : either(chosen, taint_of(condition));
  }

  static bool computes_only(const llvm::Instruction& instruction) {
    return !instruction.mayReadOrWriteMemory() && !instruction.isTerminator();
  }

  Value* either(Value* a, Value* b) {
    if (a == clean_ || a == b) return b;
    return b == clean_ ? a : ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, a, b);
  }
  Value* both(Value* a, Value* b) {
    if (a == clean_ || b == clean_) return clean_;
    return ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b);
  }

  Builder ir_;
  Value* clean_;
  llvm::DenseMap<Value*, Value*> taints_;
  std::vector<std::pair<llvm::PHINode*, llvm::PHINode*>> phis_;
};

}  // namespace

void propagate_taint(llvm::Function& function, const TaintFlow& flow) {
  if (flow.sources.empty()) return;
  Propagation propagation(function, flow);
  // In this order a value comes before its uses, except in phis.
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : *block) propagation.visit(instruction);
  }
  propagation.finish_phis();
  for (const auto& [argument, value] : flow.sinks) argument->set(propagation.taint_of(value));
}

}  // namespace shapefuzz::cudasim
