// Checks the registers of wgmmas, which may not be touched while the instruction is in flight.
//
// A compiler renames and copies registers freely, so this follows values. A result carries its
// wgmma's ticket through copies, and anything that computes with it checks the ticket. A value that
// stays in a local array in memory is not followed.

#include "cudasim/lower/product_registers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>

#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/race_comments.hpp"
#include "cudasim/lower/steps.hpp"
#include "cudasim/lower/taint.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Value;

bool only_copies(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::And) {
    const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
    return mask != nullptr && mask->getZExtValue() == 0xffffffff;
  }
  return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::BitCastInst, llvm::ZExtInst,
                   llvm::TruncInst, llvm::FreezeInst>(instruction);
}

// Whether the instruction needs the value to be ready. The next wgmma may take it as it is.
bool uses_the_value(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return !is_local(store->getPointerOperand());
  return callee_name(&instruction) != product_sum_marker &&
         !llvm::isa<llvm::InsertValueInst, llvm::InsertElementInst, llvm::ReturnInst>(instruction);
}

class ProductRegisters {
 public:
  ProductRegisters(llvm::Function& function, llvm::ArrayRef<llvm::Instruction*> results)
      : function_(function), ir_(function.getContext()), copies_(results.begin(), results.end()) {
    for (llvm::Instruction* result : results) tickets_[result] = result->getOperand(1);
    for (std::size_t next = 0; next < copies_.size(); ++next) {
      for (llvm::User* user : copies_[next]->users()) {
        auto* instruction = llvm::cast<llvm::Instruction>(user);
        if (only_copies(*instruction)) copies_.insert(instruction);
      }
    }
  }

  void insert_checks() {
    std::vector<llvm::Instruction*> in_order;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_))
      llvm::append_range(in_order, llvm::make_pointer_range(*block));
    for (llvm::Instruction* instruction : in_order) {
      ir_.SetInsertPoint(instruction);
      if (copies_.contains(instruction)) {
        copy_ticket(*instruction);
      } else {
        check_uses(*instruction);
        stamp_load(*instruction);
        check_fence(*instruction);
      }
    }
    for (llvm::Instruction* copy : copies_) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(copy);
      if (phi == nullptr || !tickets_.contains(phi)) continue;
      for (const llvm::Use& incoming : phi->incoming_values())
        llvm::cast<llvm::PHINode>(tickets_[phi])
            ->addIncoming(ticket_of(incoming), phi->getIncomingBlock(incoming));
    }
    // Tickets and stamps flow through arithmetic as taints do, and the latest wins.
    propagate_taint(function_, computed_);
    propagate_taint(function_, loaded_);
  }

 private:
  Value* ticket_of(Value* value) {
    Value* ticket = tickets_.lookup(value);
    return ticket != nullptr ? ticket : ir_.constant(0);
  }

  void copy_ticket(llvm::Instruction& copy) {
    if (tickets_.contains(&copy)) return;
    Value* ticket = llvm::isa<llvm::PHINode>(copy) ? ir_.CreatePHI(ir_.getInt32Ty(), 0)
                    : llvm::isa<llvm::SelectInst>(copy)
                        ? ir_.CreateSelect(copy.getOperand(0), ticket_of(copy.getOperand(1)),
                                           ticket_of(copy.getOperand(2)))
                        : ticket_of(copy.getOperand(0));
    tickets_[&copy] = ticket;
  }

  void check_uses(llvm::Instruction& instruction) {
    // A wgmma that has finished stays so, and a ticket needs checking only once in a block.
    if (instruction.getParent() != checked_in_) checked_.clear();
    checked_in_ = instruction.getParent();
    for (Value* operand : instruction.operands()) {
      Value* ticket = tickets_.lookup(operand);
      if (ticket == nullptr || !uses_the_value(instruction) || allows_race(instruction)) continue;
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        // The pointer may yet be to a local.
        Value* is_on_stack = ir_.call_pure_hook(
            "cudasim_is_in_space", ir_.getInt32Ty(),
            {ir_.to_bits(store->getPointerOperand()), ir_.constant(AddressSpace::local)});
        ticket = ir_.CreateSelect(ir_.CreateIsNull(is_on_stack), ticket, ir_.constant(0));
      }
      if (checked_.insert(ticket).second)
        ir_.call_hook("cudasim_product_check_use", ir_.getVoidTy(), {ticket});
      if (!instruction.getType()->isVoidTy()) computed_.sources[&instruction] = ticket;
    }
  }

  void stamp_load(llvm::Instruction& instruction) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || is_local(load->getPointerOperand())) return;
    // The call is dropped if no wgmma takes the value.
    llvm::CallInst* stamp = ir_.call_hook("cudasim_product_load_stamp", ir_.getInt32Ty(),
                                          {ir_.to_bits(load->getPointerOperand())});
    stamp->setOnlyReadsMemory();
    stamp->setNotConvergent();
    stamp->addFnAttr(llvm::Attribute::WillReturn);
    loaded_.sources[load] = stamp;
  }

  void check_fence(llvm::Instruction& instruction) {
    const llvm::StringRef name = callee_name(&instruction);
    if ((name != product_sum_marker && name != product_factor_marker) || allows_race(instruction))
      return;
    llvm::CallInst* check =
        ir_.call_hook("cudasim_product_check_fenced", ir_.getVoidTy(),
                      {ticket_of(instruction.getOperand(0)), ir_.constant(0), ir_.constant(0)});
    computed_.sinks.emplace_back(&check->getArgOperandUse(1), instruction.getOperand(0));
    loaded_.sinks.emplace_back(&check->getArgOperandUse(2), instruction.getOperand(0));
  }

  llvm::Function& function_;
  Builder ir_;
  // The results of wgmmas, and all that may be a copy of one.
  llvm::SetVector<llvm::Instruction*> copies_;
  llvm::DenseMap<Value*, Value*> tickets_;
  llvm::BasicBlock* checked_in_ = nullptr;
  llvm::SmallPtrSet<Value*, 8> checked_;
  TaintFlow computed_;
  TaintFlow loaded_;
};

}  // namespace

void check_product_registers(llvm::Function& function) {
  std::vector<llvm::Instruction*> results, operands;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::StringRef name = callee_name(&instruction);
    if (name == product_result_marker) results.push_back(&instruction);
    if (name == product_sum_marker || name == product_factor_marker)
      operands.push_back(&instruction);
  }
  if (operands.empty()) return;
  ProductRegisters(function, results).insert_checks();
  for (llvm::Instruction* marker : operands) marker->eraseFromParent();
  for (llvm::Instruction* marker : results) replace(*marker, marker->getOperand(0));
}

}  // namespace shapefuzz::cudasim
