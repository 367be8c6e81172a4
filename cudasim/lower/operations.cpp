// Replaces what only a GPU has, or does differently, with plain IR and calls of the runtime.

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <map>

#include "cudasim/lower/nvvm_intrinsics.hpp"
#include "cudasim/lower/ptx/emitter.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;
using llvm::Value;

// Answers __nvvm_reflect, by which libdevice asks how it is being compiled.
int reflect(const llvm::CallInst& call, const BuildOptions& options) {
  const auto* text = llvm::cast<llvm::GlobalVariable>(call.getArgOperand(0)->stripPointerCasts());
  const StringRef question =
      llvm::cast<llvm::ConstantDataArray>(text->getInitializer())->getAsCString();
  if (question == "__CUDA_ARCH") return 10 * options.architecture;
  if (question == "__CUDA_FTZ") return options.flushes_subnormals;
  if (question == "__CUDA_PREC_DIV") return options.has_precise_division;
  return question == "__CUDA_PREC_SQRT" && options.has_precise_square_root;
}

// Splits the operation into an atomic load and store. The runtime runs no other thread between
// them.
void lower_atomic(llvm::AtomicRMWInst& atomic) {
  Builder ir(&atomic);
  Value* pointer = atomic.getPointerOperand();
  ir.check_atomic(pointer);
  llvm::LoadInst* old = ir.CreateAlignedLoad(atomic.getType(), pointer, atomic.getAlign());
  old->setOrdering(llvm::AtomicOrdering::Monotonic);
  Value* given = atomic.getValOperand();
  Value* updated =
      atomic.getOperation() == llvm::AtomicRMWInst::FAdd && old->getType()->isFloatTy()
          ? ir.from_bits(ir.atomic_f32_sum(pointer, ir.to_bits(old), ir.to_bits(given)),
                         old->getType())
          : buildAtomicRMWValue(atomic.getOperation(), ir, old, given);
  ir.CreateAlignedStore(updated, pointer, atomic.getAlign())->setOrdering(old->getOrdering());
  replace(atomic, old);
}

void lower_compare_and_swap(llvm::AtomicCmpXchgInst& atomic) {
  Builder ir(&atomic);
  Value* pointer = atomic.getPointerOperand();
  ir.check_atomic(pointer);
  Value* expected = atomic.getCompareOperand();
  llvm::LoadInst* old = ir.CreateAlignedLoad(expected->getType(), pointer, atomic.getAlign());
  old->setOrdering(llvm::AtomicOrdering::Monotonic);
  Value* equal = ir.CreateICmpEQ(old, expected);
  Value* result = ir.CreateInsertValue(llvm::PoisonValue::get(atomic.getType()), old, 0);
  result = ir.CreateInsertValue(result, equal, 1);
  llvm::BasicBlock* rest = ir.split();
  ir.only_if(equal, [&] {
    ir.CreateAlignedStore(atomic.getNewValOperand(), pointer, atomic.getAlign())
        ->setOrdering(old->getOrdering());
  });
  ir.CreateBr(rest);
  replace(atomic, result);
}

// The device clamps a float that is out of an integer's range, and makes NaN zero.
void saturate_conversion(llvm::CastInst& cast) {
  Builder ir(&cast);
  llvm::Type* type = cast.getType();
  llvm::Type* wide = type->getWithNewBitWidth(std::max(32U, type->getScalarSizeInBits()));
  const auto intrinsic =
      llvm::isa<llvm::FPToSIInst>(cast) ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
  replace(cast, ir.CreateTrunc(ir.CreateIntrinsic(wide, intrinsic, {cast.getOperand(0)}), type));
}

// Turns off one of UBSan's array index checks, unless the array is a local or a parameter, where
// ASan would see only overruns of the whole object. For other arrays, the hooks give a better
// report.
void keep_only_for_locals(llvm::CallInst& report) {
  llvm::BasicBlock* check = report.getParent()->getSinglePredecessor();
  if (check == nullptr) return;
  llvm::Instruction* branch = check->getTerminator();
  for (llvm::Instruction& next : *branch->getSuccessor(0)) {
    if (!llvm::isa<llvm::GetElementPtrInst>(next)) continue;
    if (is_local(&next)) return;
    break;
  }
  branch->setOperand(0, llvm::ConstantInt::getTrue(report.getContext()));
}

void lower_call(llvm::CallInst& call, PtxEmitter& emitter, const BuildOptions& options) {
  Builder ir(&call);
  StringRef name = callee_name(&call);
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    emitter.replace(call, StringRef(assembly->getAsmString()));
  } else if (name.starts_with("__nvvm_reflect") || name == "llvm.nvvm.reflect") {
    replace(call, ir.constant(reflect(call, options)));
  } else if (name.starts_with("llvm.nvvm.ldg.") || name.starts_with("llvm.nvvm.ldu.")) {
    const auto* alignment = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1));
    replace(call, ir.CreateAlignedLoad(call.getType(), call.getArgOperand(0),
                                       alignment->getMaybeAlignValue()));
  } else if (name.starts_with("__ubsan_handle_out_of_bounds")) {
    keep_only_for_locals(call);
  } else if (name == "_Z3nanPKc" || name == "_Z4nanfPKc") {  // Only declared in clang 19.
    replace(call, llvm::ConstantFP::getNaN(call.getType()));
  } else if (name == "llvm.trap") {
    emitter.replace(call, "trap");
  } else if (name == "__usAtomicCAS") {  // Built into nvcc, and only declared in clang 19.
    emitter.replace(call, "atom.cas.b16 $0, [$1], $2, $3");
  } else if (name.consume_front("llvm.nvvm.")) {
    static std::map<std::string, std::string> known;
    const auto [entry, is_new] = known.try_emplace(name.str());
    const llvm::Type* type = call.getType();
    const int results = type->isStructTy() ? type->getStructNumElements() : !type->isVoidTy();
    if (is_new) entry->second = ptx_of_intrinsic(name, results, call.arg_size());
    emitter.replace(call, entry->second);
  }
}

void lower_function(llvm::Function& function, const BuildOptions& options) {
  PtxEmitter emitter(function.getContext());
  for (llvm::Instruction* instruction : instructions_of(function)) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction)) {
      lower_call(*call, emitter, options);
    } else if (auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(instruction)) {
      lower_atomic(*atomic);
    } else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(instruction)) {
      lower_compare_and_swap(*swap);
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
      saturate_conversion(llvm::cast<llvm::CastInst>(*instruction));
    } else if (llvm::isa<llvm::FenceInst>(instruction)) {
      Builder(instruction).fence(Scope::device);
    }
  }
}

// Gives an undefined device function a body that calls another file's definition, or stops the run
// if there is none. Left undefined, it would link to the host's function of the same name, which
// would then get device pointers.
void define_as_linked(llvm::Function& function) {
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  auto* linked =
      llvm::Function::Create(function.getFunctionType(), llvm::GlobalValue::ExternalWeakLinkage,
                             linked_prefix + function.getName(), function.getParent());
  Builder ir(llvm::BasicBlock::Create(function.getContext(), "", &function));
  ir.only_if(ir.CreateIsNull(linked), [&] {
    ir.stop_as_missing("the device function " + llvm::demangle(function.getName()) +
                       ", which no file defines, or which has __shared__ variables in another");
  });
  const llvm::SmallVector<Value*> arguments(llvm::make_pointer_range(function.args()));
  llvm::CallInst* call = ir.CreateCall(linked, arguments);
  call->setAttributes(function.getAttributes());
  ir.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setSubprogram(nullptr);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

}  // namespace

void lower_operations(llvm::Module& module, const BuildOptions& options) {
  for (llvm::Function& function : module) lower_function(function, options);

  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    const StringRef name = function.getName();
    if (!function.isDeclaration()) continue;
    if (function.use_empty()) {
      function.eraseFromParent();
    } else if (name == "vprintf") {
      function.setName("cudasim_printf");
    } else if (name == "malloc" || name == "free") {
      function.setName("cudasim_" + name.str());
    } else if (name == "__assertfail") {
      function.setName("cudasim_assert_failed");
    } else if (!function.isIntrinsic() && !name.starts_with("cudasim_") &&
               !name.starts_with("__ubsan_")) {
      define_as_linked(function);
    }
  }
}

void lower_exits(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of(function)) {
    if (callee_name(instruction) != exit_marker) continue;
    Builder ir(instruction);
    if (is_kernel(function)) {
      ir.split();
      ir.CreateRetVoid();
    } else {
      ir.stop_as_missing("the PTX instruction exit, in a function that cannot be inlined");
    }
    instruction->eraseFromParent();
  }
  llvm::EliminateUnreachableBlocks(function);
}

}  // namespace shapefuzz::cudasim
