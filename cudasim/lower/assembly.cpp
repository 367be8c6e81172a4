#include "cudasim/lower/assembly.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <stdexcept>

#include "cudasim/lower/builder.hpp"

namespace shapefuzz::cudasim {

void define_assembly(llvm::Module& module, llvm::StringRef symbol, llvm::StringRef text,
                     llvm::StringRef constraints) {
  Builder ir(module.getContext());
  auto* function =
      llvm::Function::Create(llvm::FunctionType::get(ir.getVoidTy(), {ir.getPtrTy()}, false),
                             llvm::GlobalValue::ExternalLinkage, symbol, module);
  ir.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  const auto word = [&](std::size_t index) {
    return ir.CreateConstGEP1_64(ir.getInt64Ty(), function->getArg(0), index);
  };
  // The emitter keeps every register as 64 bits, whatever its constraint.
  const std::size_t outputs = constraints.count('=');
  std::vector<llvm::Value*> inputs;
  for (std::size_t index = outputs; index <= constraints.count(','); ++index)
    inputs.push_back(ir.CreateLoad(ir.getInt64Ty(), word(index)));
  llvm::Type* result = llvm::StructType::get(module.getContext(),
                                             std::vector<llvm::Type*>(outputs, ir.getInt64Ty()));
  auto* type =
      llvm::FunctionType::get(outputs == 1 ? ir.getInt64Ty() : result,
                              std::vector<llvm::Type*>(inputs.size(), ir.getInt64Ty()), false);
  if (llvm::errorToBool(llvm::InlineAsm::verify(type, constraints)))
    throw std::runtime_error("inline assembly with the constraints " + constraints.str());
  llvm::Value* results = ir.CreateCall(llvm::InlineAsm::get(type, text, constraints, true), inputs);
  for (unsigned index = 0; index < outputs; ++index)
    ir.CreateStore(outputs == 1 ? results : ir.CreateExtractValue(results, index), word(index));
  ir.CreateRetVoid();
}

void require_pure(const llvm::Function& function) {
  bool is_pure = true;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::StringRef callee = callee_name(&instruction);
    llvm::StringRef feature;
    if (callee == "cudasim_missing" &&
        llvm::getConstantStringInfo(instruction.getOperand(0), feature))
      throw std::runtime_error(feature.str());
    is_pure &=
        !callee.starts_with("cudasim_") ||
        llvm::is_contained(
            {"cudasim_float", "cudasim_integer", "cudasim_to_fp8", "cudasim_fp8_to_f16"}, callee);
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
    is_pure &= pointer == nullptr ||
               llvm::isa<llvm::Argument, llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
  }
  if (!is_pure) throw std::runtime_error("inline assembly that uses memory or threads");
}

}  // namespace shapefuzz::cudasim
