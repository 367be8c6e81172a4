#include "cudasim/lower/ptx/emitter.hpp"

#include <llvm/IR/InlineAsm.h>

#include <bit>

namespace shapefuzz::cudasim {
namespace {

using llvm::StringRef;

constexpr int reserved_shared_bytes = 1024;
// A message quotes only the start of an unsupported asm statement, which may be very long.
constexpr std::size_t max_quoted_characters = 60;

std::string operand_name(int index) { return "$" + std::to_string(index); }

// Names an unsupported instruction for the user, who may know the feature only by its CUDA C++
// name.
std::string describe(const std::string& opcode, const std::string& source) {
  std::string instruction =
      "the PTX instruction " + opcode + (source.empty() ? "" : " of " + source);
  const StringRef name = StringRef(opcode).split('.').first;
  if (name == "tex" || name == "tld4") return "textures (" + instruction + ")";
  if (name == "suld" || name == "sust") return "surfaces (" + instruction + ")";
  return instruction;
}

}  // namespace

std::uint64_t parse_number(StringRef text, Scalar type) {
  std::uint64_t bits = 0;
  double real = 0;
  if (text.consume_front_insensitive("0f") || text.consume_front_insensitive("0d")) {
    if (!text.getAsInteger(16, bits)) return bits;
  } else if (text.contains('.')) {
    if (text.getAsDouble(real)) throw UnsupportedPtx();
    if (type == Scalar::f64) return std::bit_cast<std::uint64_t>(real);
    if (type == Scalar::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
  } else {
    const bool negative = text.consume_front("-");
    if (!text.rtrim('U').getAsInteger(0, bits)) return negative ? -bits : bits;
  }
  throw UnsupportedPtx();
}

void PtxEmitter::replace(llvm::CallInst& call, std::string_view ptx) {
  llvm::Type* type = call.getType();
  const llvm::ArrayRef<llvm::Type*> results = type->isStructTy() ? type->subtypes()
                                              : type->isVoidTy() ? llvm::ArrayRef<llvm::Type*>()
                                                                 : llvm::ArrayRef(type);
  const std::vector<PtxStatement> statements = parser_.parse(ptx);
  ir_.SetInsertPoint(&call);
  const bool fits = llvm::all_of(results, Builder::fits_in_bits) &&
                    llvm::all_of(call.args(), [](const llvm::Use& argument) {
                      return Builder::fits_in_bits(argument->getType());
                    });
  Value* result = type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type);
  if (fits) {
    llvm::BasicBlock* rest = ir_.split();
    bind_operands(call, results.size());
    make_labels(statements);
    for (const PtxStatement& statement : statements) emit(statement);
    for (unsigned index = 0; index < results.size(); ++index) {
      Value* value = ir_.from_bits(read(operand_name(index)), results[index]);
      result = type->isStructTy() ? ir_.CreateInsertValue(result, value, index) : value;
    }
    ir_.CreateBr(rest);
  } else {
    ir_.stop_as_missing("the PTX `" + StringRef(ptx).trim().take_front(max_quoted_characters) +
                        "`");
  }
  if (result != nullptr) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

void PtxEmitter::bind_operands(llvm::CallInst& call, int results) {
  immediates_.clear();
  for (int index = 0; index < results; ++index) write(operand_name(index), ir_.getInt64(0));
  for (const llvm::Use& argument : call.args()) {
    const std::string name = operand_name(results + argument.getOperandNo());
    write(name, ir_.to_bits(argument));
    // An immediate keeps its sign, as it may be added to an address.
    const auto* immediate = llvm::dyn_cast<llvm::ConstantInt>(argument);
    if (immediate != nullptr) immediates_[name] = ir_.getInt64(immediate->getSExtValue());
  }
  // A "+r" operand is a result, and an input that is tied to it.
  const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr) return;
  const auto constraints = assembly->ParseConstraints();
  for (int index = 0; index < results; ++index) {
    if (!constraints[index].hasMatchingInput()) continue;
    write(operand_name(index), read(operand_name(constraints[index].MatchingInput)));
  }
}

void PtxEmitter::make_labels(const std::vector<PtxStatement>& statements) {
  labels_.clear();
  for (const PtxStatement& statement : statements) {
    if (!statement.label.empty()) labels_[statement.label] = ir_.make_block();
  }
}

void PtxEmitter::emit(const PtxStatement& statement) {
  statement_ = &statement;
  const auto or_stop = [&](auto attempt) {
    try {
      attempt();
    } catch (const std::exception&) {
      const bool names_register =
          statement.opcode.starts_with("mov") && operand_count() == 2 && !operand(1).terms.empty();
      ir_.stop_as_missing(describe(statement.opcode, names_register ? operand(1).terms[0] : ""));
    }
  };
  const auto emit_body = [&] {
    PtxOpcode opcode(statement.opcode);
    or_stop([&] { emit_instruction(opcode); });
  };
  or_stop([&] {
    if (!statement.label.empty()) {
      llvm::BasicBlock* block = labels_.at(statement.label);
      if (!block->empty() || block == ir_.GetInsertBlock()) throw UnsupportedPtx();
      ir_.CreateBr(block);
      ir_.SetInsertPoint(block);
    } else if (statement.variable) {
      declare(*statement.variable, operand(0).terms.at(0));
    } else if (statement.guard.empty()) {
      emit_body();
    } else {
      ir_.only_if(predicate(statement.guard), emit_body);
    }
  });
}

llvm::Value* PtxEmitter::read(std::string_view term, Scalar type) {
  if (term.starts_with('!')) return ir_.CreateXor(read(term.substr(1)), 1);
  if (Value* address = symbol(term)) return ir_.to_bits(address);
  if (term.starts_with('%')) return ir_.to_bits(read_special(term.substr(1)));
  if (term == "WARP_SZ") return ir_.getInt64(32);
  if (!term.starts_with('$') && !term.starts_with('#')) {
    return ir_.getInt64(parse_number(term, type));
  }
  if (const auto found = immediates_.find(term); found != immediates_.end()) return found->second;
  return ir_.CreateLoad(ir_.getInt64Ty(), local_for(std::string(term)));
}

// A register starts as zero at the function's entry, since the text may read it before a later
// block that runs earlier has written it.
llvm::AllocaInst* PtxEmitter::local_for(const std::string& name) {
  llvm::AllocaInst*& local = registers_[name];
  if (local != nullptr) return local;
  local = ir_.make_local(ir_.getInt64Ty());
  Builder(local->getParent(), std::next(local->getIterator())).CreateStore(ir_.getInt64(0), local);
  return local;
}

llvm::Value* PtxEmitter::read_special(std::string_view name) {
  static const std::map<StringRef, SpecialRegister> registers = {
      {"tid", SpecialRegister::thread_index},
      {"ntid", SpecialRegister::block_size},
      {"ctaid", SpecialRegister::block_index},
      {"nctaid", SpecialRegister::grid_size},
      {"laneid", SpecialRegister::lane},
      {"warpid", SpecialRegister::warp},
      {"smid", SpecialRegister::multiprocessor},
      {"nsmid", SpecialRegister::multiprocessor_count},
      {"clusterid", SpecialRegister::cluster_index},
      {"nclusterid", SpecialRegister::cluster_count},
      {"cluster_ctaid", SpecialRegister::block_in_cluster},
      {"cluster_nctaid", SpecialRegister::cluster_size},
      {"cluster_ctarank", SpecialRegister::rank_in_cluster},
      {"cluster_nctarank", SpecialRegister::blocks_in_cluster},
      {"is_explicit_cluster", SpecialRegister::has_explicit_cluster},
      {"dynamic_smem_size", SpecialRegister::dynamic_shared_bytes}};
  auto [base, axis] = StringRef(name).split('.');
  if (const auto found = registers.find(base); found != registers.end() && axis != "w") {
    return ir_.call_pure_hook(
        "cudasim_special_register", ir_.getInt32Ty(),
        {ir_.constant(found->second), ir_.constant(axis.empty() ? 0 : axis[0] - 'x')});
  }
  if (base.consume_front("lanemask_")) {
    Value* equal = ir_.CreateShl(ir_.constant(1), read_special("laneid"));
    Value* below = ir_.CreateSub(equal, ir_.constant(1));
    if (base == "eq") return equal;
    Value* lower = base == "le" || base == "gt" ? ir_.CreateOr(below, equal) : below;
    return base.starts_with("g") ? ir_.CreateNot(lower) : lower;
  }
  if (base == "clock" || base == "clock64" || base == "globaltimer") {
    return ir_.call_hook("cudasim_clock", ir_.getInt64Ty(), {});
  }
  if (base == "envreg1" || base == "envreg2") {
    return ir_.call_pure_hook(
        "cudasim_special_register", ir_.getInt32Ty(),
        {ir_.constant(SpecialRegister::grid_workspace), ir_.constant(base == "envreg1")});
  }
  if (base != "reserved_smem_offset_1") throw UnsupportedPtx();
  if (auto* reserved = ir_.module().getNamedGlobal(reserved_shared_name)) return reserved;
  auto* type = llvm::ArrayType::get(ir_.getInt8Ty(), reserved_shared_bytes);
  return new llvm::GlobalVariable(ir_.module(), type, false, llvm::GlobalValue::InternalLinkage,
                                  llvm::UndefValue::get(type), reserved_shared_name, nullptr,
                                  llvm::GlobalValue::NotThreadLocal, shared_address_space);
}

void PtxEmitter::write(const std::string& term, Value* bits) {
  if (term == "_") return;
  if (!term.starts_with('$') && !term.starts_with('#')) throw UnsupportedPtx();
  immediates_.erase(term);
  ir_.CreateStore(bits, local_for(term));
}

const PtxOperand& PtxEmitter::operand(std::size_t index) const {
  return statement_->operands.at(index);
}

llvm::Value* PtxEmitter::input(std::size_t index, Scalar type) {
  if (operand(index).terms.size() != 1) throw UnsupportedPtx();
  return read(operand(index).terms[0], type);
}

}  // namespace shapefuzz::cudasim
