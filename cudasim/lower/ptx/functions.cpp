// Emits what only a whole PTX function has: its body, variables, calls and returns.
//
// A function takes a pointer for each of its results, and then one for each of its parameters.

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {
namespace {

// What clang's -ftrivial-auto-var-init fills a local with, so that reading one that is unset goes
// wrong the same way each time.
constexpr std::uint8_t unset_local_byte = 0xaa;

}  // namespace

llvm::GlobalVariable* add_variable(llvm::Module& module, const PtxVariable& variable) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), variable.bytes);
  const unsigned space = variable.space == "shared"  ? shared_address_space
                         : variable.space == "const" ? constant_address_space
                                                     : global_address_space;
  auto* added =
      new llvm::GlobalVariable(module, type, false,
                               variable.is_external ? llvm::GlobalValue::ExternalLinkage
                                                    : llvm::GlobalValue::InternalLinkage,
                               variable.is_external ? nullptr : llvm::Constant::getNullValue(type),
                               variable.name, nullptr, llvm::GlobalValue::NotThreadLocal, space);
  added->setAlignment(llvm::Align(variable.alignment));
  return added;
}

void PtxEmitter::define(llvm::Function& function, const PtxFunction& ptx, SourceLines& lines) {
  for (const auto& [variable, argument] : llvm::zip(ptx.arguments(), function.args()))
    variables_[variable.name] = &argument;
  const std::vector<PtxStatement> statements = parser_.parse(ptx.body.value_or(""));
  ir_.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "", &function));
  const auto first = std::ranges::find(statements, ".loc", &PtxStatement::opcode);
  ir_.SetCurrentDebugLocation(
      lines.begin_function(function, first == statements.end() ? nullptr : &*first));
  make_labels(statements);
  is_whole_function_ = true;
  for (const PtxStatement& statement : statements) {
    if (statement.opcode == ".loc") {
      ir_.SetCurrentDebugLocation(lines.location_of(statement));
    } else if (statement.opcode == begin_asm_mark || statement.opcode == end_asm_mark) {
      is_whole_function_ = statement.opcode == end_asm_mark;
    } else {
      emit(statement);
    }
  }
  ir_.CreateRetVoid();
}

void PtxEmitter::declare(const PtxVariable& variable, const std::string& term) {
  if (variable.space == "shared") {
    variables_[term] = add_variable(ir_.module(), variable);
    return;
  }
  llvm::AllocaInst* local = ir_.make_local(llvm::ArrayType::get(ir_.getInt8Ty(), variable.bytes));
  local->setAlignment(llvm::Align(variable.alignment));
  ir_.CreateMemSet(local, ir_.getInt8(unset_local_byte), variable.bytes, local->getAlign());
  variables_[term] = local;
}

llvm::Value* PtxEmitter::symbol(std::string_view term) {
  Value* address = nullptr;
  if (const auto found = variables_.find(term); found != variables_.end()) {
    address = found->second;
  } else if (!term.starts_with('#')) {
    address = ir_.module().getNamedValue(ptx_symbol(ir_.module(), term));
  }
  return address == nullptr ? nullptr
                            : ir_.CreatePointerBitCastOrAddrSpaceCast(address, ir_.getPtrTy());
}

// The operands are the list of results, the callee, and the list of arguments. Either list may be
// missing. A call through a pointer ends with the name of a prototype.
void PtxEmitter::call(PtxOpcode& opcode) {
  opcode.drop({"uni"});
  std::vector<Value*> pointers;
  for (const PtxOperand& each : statement_->operands) {
    if (!each.is_list) continue;
    for (const std::string& term : each.terms) pointers.push_back(variables_.at(term));
  }
  const std::string& name = operand(operand(0).is_list ? 1 : 0).terms.at(0);
  Value* callee = symbol(name);
  if (callee == nullptr) callee = ir_.from_bits(read(name), ir_.getPtrTy());
  const std::vector<llvm::Type*> types(pointers.size(), ir_.getPtrTy());
  ir_.CreateCall(llvm::FunctionType::get(ir_.getVoidTy(), types, false), callee, pointers);
}

void PtxEmitter::leave(PtxOpcode& opcode) {
  opcode.drop({"uni"});
  if (!is_whole_function_) throw UnsupportedPtx();
  ir_.CreateRetVoid();
  ir_.SetInsertPoint(ir_.make_block());
}

std::string ptx_symbol(const llvm::Module& module, std::string_view name) {
  const std::string adapter = adapter_prefix + std::string(name);
  return module.getFunction(adapter) != nullptr ? adapter : std::string(name);
}

}  // namespace shapefuzz::cudasim
