// Emits loads, stores and atomic operations, and the instructions that work on addresses.

#include <array>

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {

// An acquire needs no record, since the runtime treats every atomic read as one: see flags.hpp
// there.
PtxEmitter::MemoryOrder PtxEmitter::take_memory_order(PtxOpcode& opcode) {
  opcode.drop({"weak", "mmio"});
  opcode.drop_cache_hints();
  const bool releases = opcode.take_one_of({"release", "acq_rel"}).has_value();
  return {.is_atomic = releases || opcode.take_one_of({"relaxed", "acquire"}),
          .is_volatile = opcode.take("volatile"),
          .releases = releases,
          .scope = opcode.take_scope()};
}

void PtxEmitter::set_order(llvm::LoadInst& load, const MemoryOrder& order) {
  if (order.is_atomic) load.setAtomic(llvm::AtomicOrdering::Monotonic, ir_.sync_scope(order.scope));
}

void PtxEmitter::set_order(llvm::StoreInst& store, const MemoryOrder& order) {
  if (!order.is_atomic) return;
  store.setAtomic(order.releases ? llvm::AtomicOrdering::Release : llvm::AtomicOrdering::Monotonic,
                  ir_.sync_scope(order.scope));
}

llvm::Value* PtxEmitter::address(std::size_t index, bool is_shared, std::size_t coordinates) {
  if (!operand(index).is_address) throw UnsupportedPtx();
  if (operand(index).terms.size() <= coordinates) throw UnsupportedPtx();
  const auto terms = llvm::ArrayRef(operand(index).terms).drop_back(coordinates);
  Value* sum = ir_.getInt64(0);
  for (const std::string& term : llvm::drop_begin(terms)) sum = ir_.CreateAdd(read(term), sum);
  // Later steps can tell which object is meant only if its address is never an integer.
  if (Value* base = symbol(terms[0])) return ir_.CreatePtrAdd(base, sum);
  sum = ir_.CreateAdd(read(terms[0]), sum);
  return ir_.CreateIntToPtr(is_shared ? ir_.CreateAnd(sum, 0xffffffff) : sum, ir_.getPtrTy());
}

void PtxEmitter::load_or_store(PtxOpcode& opcode) {
  if (opcode.take("async")) return async_store(opcode);
  const bool stores = opcode.name() == "st";
  const MemoryOrder order = take_memory_order(opcode);
  const Scalar scalar = opcode.require_type().scalar;
  opcode.drop({"v2", "v4"});
  llvm::Type* type = ir_.getIntNTy(width_of(scalar));
  Value* first = address(stores ? 0 : 1, opcode.take_space_is_shared());
  const auto& terms = operand(stores ? 1 : 0).terms;

  for (std::size_t index = 0; index < terms.size(); ++index) {
    Value* pointer = ir_.CreateConstGEP1_64(type, first, index);
    // A vector is aligned to its whole size.
    const llvm::Align alignment(width_of(scalar) / 8 * (index == 0 ? terms.size() : 1));
    if (stores) {
      Value* value = ir_.CreateTrunc(read(terms[index], scalar), type);
      set_order(*ir_.CreateAlignedStore(value, pointer, alignment, order.is_volatile), order);
    } else {
      llvm::LoadInst* load = ir_.CreateAlignedLoad(type, pointer, alignment, order.is_volatile);
      set_order(*load, order);
      write(terms[index], ir_.CreateIntCast(load, ir_.getInt64Ty(), is_signed(scalar)));
    }
  }
}

// Emits atom or red as a load and a store. The runtime runs no other thread between them. Each
// element of a vector is an operation of its own.
void PtxEmitter::atomic(PtxOpcode& opcode) {
  if (opcode.take("async")) return async_store(opcode);
  MemoryOrder order = take_memory_order(opcode);
  order.is_atomic = true;
  opcode.drop({"v2", "v4", "v8"});
  const std::size_t first = opcode.name() == "atom" ? 1 : 0;
  Value* start = address(first, opcode.take_space_is_shared());
  ir_.check_atomic(start);
  static constexpr std::array operations = {"cas", "exch", "add", "min", "max",
                                            "and", "or",   "xor", "inc", "dec"};
  const auto* found = llvm::find_if(operations, [&](auto word) { return opcode.take(word); });
  if (found == operations.end()) throw UnsupportedPtx();
  const std::string_view name = *found;
  const bool replaces = name == "cas" || name == "exch";
  const Instruction instruction = opcode.take_arithmetic(replaces ? "add" : name);

  llvm::Type* type = ir_.getIntNTy(width_of(instruction.type) * instruction.lanes);
  const std::vector<std::string>& terms = operand(first + 1).terms;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    Value* pointer = ir_.CreateConstGEP1_64(type, start, index);
    Value* given = read(terms[index], instruction.type);
    Value* swapped = name == "cas" ? input(first + 2) : nullptr;
    const llvm::Align alignment(type->getIntegerBitWidth() / 8 * (index == 0 ? terms.size() : 1));
    llvm::LoadInst* old = ir_.CreateAlignedLoad(type, pointer, alignment);
    set_order(*old, order);
    const auto store = [&](Value* bits) {
      set_order(*ir_.CreateStore(ir_.CreateTrunc(bits, type), pointer), order);
    };
    if (swapped != nullptr) {
      ir_.only_if(ir_.CreateICmpEQ(old, ir_.CreateTrunc(given, type)), [&] { store(swapped); });
    } else if (name == "add" && instruction.type == Scalar::f32) {
      store(ir_.atomic_f32_sum(pointer, ir_.to_bits(old), given));
    } else {
      store(replaces ? given : compute(instruction, {ir_.to_bits(old), given}));
    }
    if (first == 1) write(operand(0).terms.at(index), ir_.to_bits(old));
  }
}

// Emits cvta and isspacep. cvta is a plain move, since every address space in the simulator uses
// generic addresses.
void PtxEmitter::address_space(PtxOpcode& opcode) {
  if (opcode.name() == "cvta") {
    opcode.drop({"to", "u32", "u64"});
    opcode.take_space_is_shared();
    output(input(1));
    return;
  }
  const int space = opcode.take_one_of({"shared::cta", "shared::cluster"})
                        ? static_cast<int>(AddressSpace::shared)
                        : opcode.take_one_of({"global", "shared", "local"}).value();
  output(
      ir_.call_pure_hook("cudasim_is_in_space", ir_.getInt32Ty(), {input(1), ir_.constant(space)}));
}

// Emits mapa and getctarank.
void PtxEmitter::cluster_address(PtxOpcode& opcode) {
  opcode.drop({"cluster"});
  opcode.take_space_is_shared();
  Value* given = input_bits(1, opcode.require_type().scalar);
  output(opcode.name() == "mapa"
             ? ir_.call_hook("cudasim_address_in_block", ir_.getInt64Ty(), {given, input32(2)})
             : ir_.call_hook("cudasim_rank_of", ir_.getInt32Ty(), {given}));
}

}  // namespace shapefuzz::cudasim
