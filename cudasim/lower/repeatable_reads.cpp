// Lets device code repeat a shared read that another thread has made, with no call of the hook.
// abi.hpp describes the table that it looks in.

#include <llvm/IR/MDBuilder.h>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Value;

// Whether the hook's call is for a plain read that is aligned to its size, and may be of shared
// memory.
bool may_be_repeated(const llvm::CallInst& call) {
  using namespace access_flags;
  if (callee_name(&call) != "cudasim_read") return false;
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  const std::uint64_t flags = llvm::cast<llvm::ConstantInt>(call.getArgOperand(2))->getZExtValue();
  const auto* address = llvm::dyn_cast<llvm::PtrToIntOperator>(call.getArgOperand(0));
  return size != nullptr && size->getZExtValue() == (flags & alignment_mask) + 1 &&
         (flags & ~usual) == 0 &&
         (address == nullptr || !is_from_a_parameter(address->getPointerOperand()));
}

class Lookup : public Builder {
 public:
  explicit Lookup(llvm::CallInst& hook) : Builder(&hook), hook_(hook) {}

  void replace_hook(std::uint32_t instruction) {
    Value* address = hook_.getArgOperand(0);
    const std::uint64_t size =
        llvm::cast<llvm::ConstantInt>(hook_.getArgOperand(1))->getZExtValue();
    Value* running = module().getOrInsertGlobal(running_symbol, getInt8Ty());
    Value* index =
        CreateAnd(CreateLShr(address, std::countr_zero(size)), repeatable_read_count - 1);
    Value* entry = CreatePtrAdd(field(running, offsetof(Running, reads)),
                                CreateMul(index, getInt64(sizeof(RepeatableRead))));
    Value* tag = CreateOr(CreateShl(address, read_tag_shift), instruction);
    // A constant in a comparison would be taken for one of the kernel's own.
    Value* is_there =
        unchecked(CreateICmpEQ(load(getInt64Ty(), entry, offsetof(RepeatableRead, tag)), tag));

    llvm::BasicBlock* after = split();
    llvm::BasicBlock* repeat = make_block();
    llvm::BasicBlock* first = make_block();
    CreateCondBr(is_there, repeat, first, llvm::MDBuilder(getContext()).createBranchWeights(4, 1));

    SetInsertPoint(repeat);
    store(load(getInt32Ty(), running, offsetof(Running, thread)), entry,
          offsetof(RepeatableRead, last_thread));
    store(CreateAdd(load(getInt64Ty(), running, offsetof(Running, steps)), getInt64(1)), running,
          offsetof(Running, steps));
    Value* known = CreateInsertValue(llvm::Constant::getNullValue(tainted_type()),
                                     load(getInt64Ty(), entry, offsetof(RepeatableRead, bytes)), 0);
    CreateBr(after);

    SetInsertPoint(first);
    Value* found = call_hook("cudasim_read_first", tainted_type(),
                             {address, hook_.getArgOperand(2), constant(instruction)});
    CreateBr(after);

    SetInsertPoint(&hook_);
    llvm::PHINode* result = CreatePHI(tainted_type(), 2);
    result->addIncoming(known, repeat);
    result->addIncoming(found, first);
    replace(hook_, result);
  }

 private:
  Value* field(Value* object, std::size_t offset) { return CreatePtrAdd(object, getInt64(offset)); }
  Value* load(llvm::Type* type, Value* object, std::size_t offset) {
    return unchecked(CreateLoad(type, field(object, offset)));
  }
  void store(Value* value, Value* object, std::size_t offset) {
    unchecked(CreateStore(value, field(object, offset)));
  }

  llvm::CallInst& hook_;
};

}  // namespace

void inline_repeatable_reads(llvm::Function& function) {
  // The lowest bits of an instruction's number tell sizes apart, even if the count wraps.
  constexpr int size_bits = 5;
  std::uint32_t count = 0;
  for (llvm::Instruction* instruction : instructions_of(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr || !may_be_repeated(*call)) continue;
    const std::uint64_t size =
        llvm::cast<llvm::ConstantInt>(call->getArgOperand(1))->getZExtValue();
    Lookup(*call).replace_hook((count++ << size_bits | size) % (1U << read_tag_shift));
  }
}

}  // namespace shapefuzz::cudasim
