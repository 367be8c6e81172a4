#include "cudasim/lower/ptx/module.hpp"

#include <llvm/Demangle/Demangle.h>

#include <stdexcept>

#include "cudasim/lower/ptx/emitter.hpp"
#include "cudasim/lower/ptx/module_parser.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;

// A kernel's parameters are passed by value, since every thread may change its own.
llvm::Function* add_function(llvm::Module& module, const PtxFunction& ptx,
                             const std::string& name) {
  llvm::LLVMContext& context = module.getContext();
  const std::vector<PtxVariable> all = ptx.arguments();
  const std::vector<llvm::Type*> types(all.size(), llvm::PointerType::get(context, 0));
  llvm::Function* function =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), types, false),
                             llvm::GlobalValue::InternalLinkage, name, module);
  for (llvm::Argument& argument : function->args()) {
    const PtxVariable& parameter = all[argument.getArgNo()];
    if (!ptx.is_kernel) continue;
    argument.addAttr(llvm::Attribute::getWithByValType(
        context, llvm::ArrayType::get(llvm::Type::getInt8Ty(context), parameter.bytes)));
    argument.addAttr(llvm::Attribute::getWithAlignment(context, llvm::Align(parameter.alignment)));
  }
  if (ptx.is_kernel) function->setCallingConv(llvm::CallingConv::PTX_Kernel);
  function->addFnAttr("nvvm.maxntid", std::to_string(ptx.max_threads));
  function->addFnAttr("nvvm.cluster_dim", ptx.cluster);
  return function;
}

// Defines the adapter of a function that the module only declares. The driver provides a few such
// functions, whose parameters are all integers or pointers. lower_operations links those.
void add_adapter(llvm::Module& module, const PtxFunction& ptx) {
  llvm::Function* adapter = add_function(module, ptx, adapter_prefix + ptx.name);
  Builder ir(llvm::BasicBlock::Create(module.getContext(), "", adapter));
  if (llvm::is_contained({"malloc", "free", "vprintf", "__assertfail"}, StringRef(ptx.name))) {
    std::vector<llvm::Value*> arguments;
    arguments.reserve(ptx.parameters.size());
    for (const PtxVariable& parameter : ptx.parameters) {
      arguments.push_back(ir.CreateLoad(ir.getIntNTy(8 * parameter.bytes),
                                        adapter->getArg(ptx.results.size() + arguments.size())));
    }
    llvm::Value* result = ir.call_hook(
        ptx.name, ptx.results.empty() ? ir.getVoidTy() : ir.getIntNTy(8 * ptx.results[0].bytes),
        arguments);
    if (!ptx.results.empty()) ir.CreateStore(result, adapter->getArg(0));
  } else {
    ir.stop_as_missing("the device function " + llvm::demangle(ptx.name) +
                       ", since it does not link the PTX of several files");
  }
  ir.CreateRetVoid();
}

// A value is a literal, or an address such as `name`, `generic(name)` or `generic(name)+8`.
llvm::Constant* initial_value(llvm::Module& module, StringRef text, StringRef type_name) {
  auto* type = llvm::IntegerType::get(module.getContext(), std::stoi(type_name.drop_front().str()));
  auto [name, offset] = text.split('+');
  if (name.consume_front("generic(")) name = name.drop_back();
  if (llvm::GlobalValue* symbol = module.getNamedValue(ptx_symbol(module, name))) {
    return llvm::ConstantExpr::getAdd(
        llvm::ConstantExpr::getPtrToInt(symbol, type),
        llvm::ConstantInt::get(type, offset.empty() ? 0 : parse_number(offset, Scalar::u64)));
  }
  return llvm::ConstantInt::get(type,
                                parse_number(text, type_name == "f64" ? Scalar::f64 : Scalar::f32));
}

// The variable is made again, since its type has to be that of its contents.
void initialize(llvm::Module& module, const PtxVariable& variable) try {
  std::vector<llvm::Constant*> values;
  values.reserve(variable.initial_values.size());
  for (const std::string& text : variable.initial_values)
    values.push_back(initial_value(module, text, variable.type));
  llvm::Type* element = values[0]->getType();
  values.resize(8 * variable.bytes / element->getIntegerBitWidth(),
                llvm::Constant::getNullValue(element));
  llvm::Constant* contents =
      llvm::ConstantArray::get(llvm::ArrayType::get(element, values.size()), values);
  llvm::GlobalVariable* empty = module.getNamedGlobal(variable.name);
  auto* filled = new llvm::GlobalVariable(module, contents->getType(), false, empty->getLinkage(),
                                          contents, "", nullptr, llvm::GlobalValue::NotThreadLocal,
                                          empty->getAddressSpace());
  filled->copyAttributesFrom(empty);
  filled->takeName(empty);
  empty->replaceAllUsesWith(filled);
  empty->eraseFromParent();
} catch (const UnsupportedPtx&) {
  throw std::runtime_error("the CUDA simulator cannot read the initial value of " +
                           llvm::demangle(variable.name));
}

}  // namespace

void translate_ptx_module(std::string_view text, llvm::Module& module) {
  PtxModule ptx = parse_module(text);
  for (const PtxFunction& function : ptx.functions) {
    if (function.body) add_function(module, function, function.name);
  }
  for (const PtxFunction& function : ptx.functions) {
    if (module.getFunction(ptx_symbol(module, function.name)) == nullptr)
      add_adapter(module, function);
  }
  for (const PtxVariable& variable : ptx.variables) add_variable(module, variable);
  for (const PtxVariable& variable : ptx.variables) {
    if (!variable.initial_values.empty()) initialize(module, variable);
  }
  SourceLines lines(module, std::move(ptx.names));
  for (const PtxFunction& function : ptx.functions) {
    if (function.body)
      PtxEmitter(module.getContext()).define(*module.getFunction(function.name), function, lines);
  }
  lines.finish();
}

}  // namespace shapefuzz::cudasim
