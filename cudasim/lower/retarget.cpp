// Changes the linkage, calling conventions and attributes of a device module so that it can be
// compiled for the host.

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <map>

#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Attribute;

// Clang 19 lacks __cluster_dims__, so headers/shapefuzz_nvcc_extras.h makes it an annotation. This
// turns that into the attribute that later versions have.
void read_cluster_annotations(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return;
  for (const llvm::Use& entry : list->getInitializer()->operands()) {
    const auto* fields = llvm::cast<llvm::Constant>(entry);
    auto* function = llvm::dyn_cast<llvm::Function>(fields->getOperand(0)->stripPointerCasts());
    llvm::StringRef name;
    if (function == nullptr || !llvm::getConstantStringInfo(fields->getOperand(1), name) ||
        name != "cudasim_cluster")
      continue;
    const auto* sizes =
        llvm::cast<llvm::GlobalVariable>(fields->getOperand(4)->stripPointerCasts());
    std::string text;
    for (const llvm::Use& size : sizes->getInitializer()->operands())
      text += std::to_string(llvm::cast<llvm::ConstantInt>(size)->getZExtValue()) + ",";
    function->addFnAttr("nvvm.cluster_dim", text);
  }
  list->eraseFromParent();
}

std::array<std::uint64_t, 3> cluster_of(const llvm::Function& kernel) {
  llvm::StringRef text = kernel.getFnAttribute("nvvm.cluster_dim").getValueAsString();
  if (text.empty()) return {};
  std::array<std::uint64_t, 3> sizes = {1, 1, 1};
  for (std::uint64_t& size : sizes) {
    text.split(',').first.trim().getAsInteger(10, size);
    text = text.split(',').second;
  }
  return sizes;
}

// LLVM 19 describes kernels in metadata. Later versions use a calling convention and attributes.
std::vector<KernelFunction> find_kernels(llvm::Module& module) {
  std::map<llvm::Function*, std::map<llvm::StringRef, std::uint64_t>> annotations;
  llvm::NamedMDNode* list = module.getOrInsertNamedMetadata("nvvm.annotations");
  for (const llvm::MDNode* node : list->operands()) {
    auto* function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(node->getOperand(0));
    for (unsigned index = 1; index + 1 < node->getNumOperands(); index += 2) {
      const auto* key = llvm::dyn_cast<llvm::MDString>(node->getOperand(index));
      const auto* value =
          llvm::mdconst::dyn_extract<llvm::ConstantInt>(node->getOperand(index + 1));
      if (key != nullptr && value != nullptr) {
        annotations[function][key->getString()] = value->getZExtValue();
      }
    }
  }
  list->eraseFromParent();

  std::vector<KernelFunction> kernels;
  for (llvm::Function& function : module) {
    auto& values = annotations[&function];
    const bool is_kernel =
        values["kernel"] != 0 || function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
    if (!is_kernel || function.isDeclaration()) continue;
    kernels.push_back({&function,
                       function.getFnAttributeAsParsedInteger("nvvm.maxntid", values["maxntidx"]),
                       cluster_of(function)});
  }
  return kernels;
}

void make_private(llvm::GlobalObject& object) {
  object.setComdat(nullptr);
  if (object.isDeclaration()) {
    object.setDSOLocal(false);
  } else if (!object.hasLocalLinkage()) {
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

// libdevice's arithmetic is trusted. Left out of line and uninstrumented, it runs faster, and its
// branches do not distract the fuzzer.
bool is_trusted_arithmetic(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return (name.starts_with("__nv_") || name.starts_with("__internal_")) &&
         function.getSubprogram() == nullptr &&
         llvm::none_of(function.args(), [](auto& each) { return each.getType()->isPointerTy(); });
}

void set_attributes(llvm::Function& function) {
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  function.setCallingConv(llvm::CallingConv::C);
  function.setDoesNotThrow();
  // Reports need complete stack traces. Accesses through null must survive optimisation, so that
  // the hooks can report them.
  function.setUWTableKind(llvm::UWTableKind::Default);
  function.addFnAttr("frame-pointer", "all");
  function.addFnAttr("disable-tail-calls", "true");
  function.addFnAttr(Attribute::NullPointerIsValid);
  if (is_trusted_arithmetic(function)) {
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::NoSanitizeCoverage);
    function.addFnAttr(Attribute::WillReturn);
    function.setDoesNotAccessMemory();
  } else {
    function.addFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(Attribute::SanitizeAddress);
  }
  // Drop __restrict__, since other threads may change the memory whenever this thread waits.
  for (llvm::Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);

  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr) continue;
      call->setCallingConv(llvm::CallingConv::C);
      call->removeFnAttr(Attribute::Memory);
    }
  }
}

}  // namespace

std::vector<KernelFunction> retarget(llvm::Module& module) {
  read_cluster_annotations(module);
  std::vector<KernelFunction> kernels = find_kernels(module);
  for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* used = module.getNamedGlobal(name)) used->eraseFromParent();
  }
  for (llvm::GlobalAlias& alias : module.aliases()) {
    alias.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::Function& function : module) {
    const auto is_this = [&](const KernelFunction& kernel) { return kernel.function == &function; };
    if (llvm::none_of(kernels, is_this)) export_to_other_files(function, function);
    make_private(function);
    if (!function.isDeclaration()) set_attributes(function);
  }
  const auto number = [&](int value) {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(module.getContext()), value));
  };
  // setPICLevel would add a second flag if the user has asked for -fPIC.
  module.setModuleFlag(llvm::Module::Min, "PIC Level", number(llvm::PICLevel::BigPIC));
  // The device's DWARF 2 has no way to describe an inlined function whose code is in pieces.
  module.setModuleFlag(llvm::Module::Max, "Dwarf Version", number(5));
  return kernels;
}

}  // namespace shapefuzz::cudasim
