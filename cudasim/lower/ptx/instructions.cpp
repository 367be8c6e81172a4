// Emits the IR for each PTX instruction. Most arithmetic becomes a call of runtime/math.

#include <array>
#include <set>

#include "cudasim/lower/ptx/emitter.hpp"
#include "cudasim/lower/ptx/host_arithmetic.hpp"

namespace shapefuzz::cudasim {
namespace {

const std::string carry_register = "#carry";

// Returns the operation that the opcode names. `words` must follow the enum's order from `first`
// on.
WarpOperation choose(PtxOpcode& opcode, WarpOperation first,
                     std::initializer_list<std::string_view> words) {
  return static_cast<WarpOperation>(static_cast<int>(first) + opcode.take_one_of(words).value());
}

}  // namespace

void PtxEmitter::emit_instruction(PtxOpcode& opcode) {
  using Handler = void (PtxEmitter::*)(PtxOpcode&);
  static const std::map<std::string_view, Handler> handlers = {
      {"mov", &PtxEmitter::move},
      {"call", &PtxEmitter::call},
      {"ret", &PtxEmitter::leave},
      {"copysign", &PtxEmitter::copy_sign},
      {"testp", &PtxEmitter::test_property},
      {"ld", &PtxEmitter::load_or_store},
      {"ldu", &PtxEmitter::load_or_store},
      {"st", &PtxEmitter::load_or_store},
      {"atom", &PtxEmitter::atomic},
      {"red", &PtxEmitter::atomic},
      {"cp", &PtxEmitter::async_copy},
      {"cvta", &PtxEmitter::address_space},
      {"isspacep", &PtxEmitter::address_space},
      {"bar", &PtxEmitter::barrier},
      {"barrier", &PtxEmitter::barrier},
      {"mbarrier", &PtxEmitter::mbarrier},
      {"wmma", &PtxEmitter::matrix_instruction},
      {"mma", &PtxEmitter::matrix_instruction},
      {"ldmatrix", &PtxEmitter::matrix_instruction},
      {"shfl", &PtxEmitter::warp_instruction},
      {"vote", &PtxEmitter::warp_instruction},
      {"match", &PtxEmitter::warp_instruction},
      {"redux", &PtxEmitter::warp_instruction}};
  // A launch ends before the next starts, so no grid has to wait for another.
  static const std::set<std::string_view> without_effect = {"prefetch", "prefetchu", "pmevent",
                                                            "griddepcontrol"};

  const std::string& name = opcode.name();
  if (const auto handler = handlers.find(name); handler != handlers.end()) {
    (this->*handler->second)(opcode);
    opcode.finish();
  } else if (name == "selp") {
    const Scalar type = opcode.require_type().scalar;
    output(ir_.CreateSelect(input_predicate(3), input(1, type), input(2, type)));
  } else if (name == "cvt" && opcode.take("rna") && opcode.take("tf32")) {
    // tf32 drops the low 13 bits of an f32. Adding half of their range rounds ties away from zero.
    output(ir_.CreateAnd(ir_.CreateAdd(input32(1), ir_.constant(0x1000)), 0xffffe000));
  } else if (const auto format = opcode.find_fp8_format(); format && name == "cvt") {
    convert_fp8(opcode, *format);
  } else if (name == "bra") {
    ir_.CreateBr(labels_.at(operand(0).terms.at(0)));
    ir_.SetInsertPoint(ir_.make_block());
  } else if (name == "membar" || name == "fence") {
    ir_.fence(!opcode.take("cta"));
  } else if (name == "activemask") {
    output(ir_.call_hook("cudasim_active_lanes", ir_.getInt32Ty(), {ir_.constant(0)}));
  } else if (name == "nanosleep") {
    ir_.call_hook("cudasim_sleep", ir_.getVoidTy(), {});
  } else if (name == "exit") {
    ir_.call_hook(exit_marker, ir_.getVoidTy(), {});
  } else if (name == "trap" || name == "brkpt") {
    ir_.call_hook("cudasim_trap", ir_.getVoidTy(), {});
  } else if (!without_effect.contains(name)) {
    arithmetic(opcode);
  }
}

// Emits mov, which can also pack or unpack a register, as in `mov.b32 {low, high}, pair`.
void PtxEmitter::move(PtxOpcode& opcode) {
  if (opcode.take("pred")) return output(input_predicate(1));
  const Scalar type = opcode.require_type().scalar;
  const auto& sources = operand(1).terms;
  const auto& targets = operand(0).terms;
  if (sources.empty() || targets.empty()) throw UnsupportedPtx();
  const auto part = [&](Value* bits, std::size_t parts) {
    return ir_.CreateAnd(bits, llvm::maskTrailingOnes<std::uint64_t>(width_of(type) / parts));
  };
  Value* whole = part(read(sources[0], type), sources.size());
  for (std::size_t index = 1; index < sources.size(); ++index) {
    whole = ir_.CreateOr(whole, ir_.CreateShl(part(read(sources[index]), sources.size()),
                                              index * width_of(type) / sources.size()));
  }
  for (std::size_t index = 0; index < targets.size(); ++index) {
    write(targets[index],
          part(ir_.CreateLShr(whole, index * width_of(type) / targets.size()), targets.size()));
  }
}

void PtxEmitter::arithmetic(PtxOpcode& opcode) {
  const std::string& name = opcode.name();
  const bool sets_carry = opcode.take("cc");
  if (sets_carry || name == "addc" || name == "subc" || name == "madc") {
    carrying_arithmetic(opcode, sets_carry);
    return;
  }
  Instruction instruction = opcode.take_arithmetic(name);
  if (operand(0).terms.size() != 1) throw UnsupportedPtx();
  std::vector<Value*> inputs;
  for (std::size_t index = 1; index < operand_count(); ++index) {
    inputs.push_back(input(index, instruction.source));
  }
  if (instruction.opcode == Opcode::convert && instruction.lanes == 2) {
    // cvt.f16x2.f32 takes two operands, and the first becomes the high half.
    instruction.lanes = 1;
    output(ir_.CreateOr(ir_.CreateShl(compute(instruction, {inputs.at(0)}), 16),
                        compute(instruction, {inputs.at(1)})));
  } else {
    Value* result = compute(instruction, inputs);
    output(statement_->opcode.ends_with(".pred") ? ir_.CreateAnd(result, 1) : result);
  }
}

// Each form converts a pair: two f32 or an f16x2 to 8-bit floats, or those to an f16x2. Of two
// operands, the first becomes the high half.
void PtxEmitter::convert_fp8(PtxOpcode& opcode, Fp8Format format) {
  const bool narrows = opcode.take("satfinite");
  opcode.drop({"rn", "e4m3x2", "e5m2x2"});
  const PtxOpcode::Type other = opcode.require_type();
  opcode.finish();
  const auto convert = [&](Value* bits) {
    return narrows ? ir_.call_pure_hook("cudasim_to_fp8", ir_.getInt64Ty(),
                                        {ir_.constant(format), ir_.constant(other.scalar), bits})
                   : ir_.call_pure_hook("cudasim_fp8_to_f16", ir_.getInt64Ty(),
                                        {ir_.constant(format), bits});
  };
  const int from_width = narrows ? 16 : 8, to_width = narrows ? 8 : 16;
  Value* first = input(1, other.scalar);
  Value* high = convert(other.lanes == 2 ? ir_.CreateLShr(first, from_width) : first);
  Value* low = convert(other.lanes == 2 ? first : input(2, other.scalar));
  output(ir_.CreateOr(ir_.CreateShl(high, to_width), low));
}

// The result has the first operand's sign and the second's magnitude.
void PtxEmitter::copy_sign(PtxOpcode& opcode) {
  const Scalar scalar = opcode.require_type().scalar;
  llvm::Type* type = host_float_type(ir_, scalar);
  output(ir_.CreateCopySign(ir_.from_bits(input(2, scalar), type),
                            ir_.from_bits(input(1, scalar), type)));
}

void PtxEmitter::test_property(PtxOpcode& opcode) {
  // PTX counts zero as normal.
  const std::array classes = {
      llvm::fcFinite,   llvm::fcInf, ~llvm::fcNan, llvm::fcNan, llvm::fcNormal | llvm::fcZero,
      llvm::fcSubnormal};
  const int property =
      opcode.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"})
          .value();
  const Scalar scalar = opcode.require_type().scalar;
  output(ir_.createIsFPClass(ir_.from_bits(input(1, scalar), host_float_type(ir_, scalar)),
                             classes.at(property)));
}

void PtxEmitter::carrying_arithmetic(PtxOpcode& opcode, bool sets_carry) {
  const std::string_view name = std::string_view(opcode.name()).substr(0, 3);
  const Instruction product = opcode.take_arithmetic("mul");
  const int width = width_of(product.type);
  const auto widen = [&](Value* bits) {
    return ir_.CreateZExt(ir_.CreateTrunc(bits, ir_.getIntNTy(width)), ir_.getInt128Ty());
  };
  const bool multiplies = name == "mad";
  const auto operation = name == "sub" ? llvm::Instruction::Sub : llvm::Instruction::Add;
  Value* first = multiplies ? compute(product, {input(1), input(2)}) : input(1);
  Value* total = ir_.CreateBinOp(operation, widen(first), widen(input(multiplies ? 3 : 2)));
  if (name != opcode.name()) total = ir_.CreateBinOp(operation, total, widen(read(carry_register)));
  if (sets_carry) {
    write(carry_register,
          ir_.to_bits(ir_.CreateTrunc(ir_.CreateLShr(total, width), ir_.getInt1Ty())));
  }
  output(ir_.CreateTrunc(total, ir_.getIntNTy(width)));
}

llvm::Value* PtxEmitter::compute(const Instruction& instruction, std::vector<Value*> inputs) {
  if (Value* result = compute_on_host(ir_, instruction, inputs)) return result;
  const bool on_floats = is_float(instruction.type) || is_float(instruction.source);
  const bool takes_three = instruction.opcode == Opcode::multiply_add;
  if (inputs.size() > (!on_floats ? 4 : takes_three ? 3 : 2)) throw UnsupportedPtx();
  if (on_floats) return ir_.compute_float(ir_.encoded(instruction), inputs);
  inputs.resize(4, ir_.getInt64(0));
  inputs.insert(inputs.begin(), ir_.encoded(instruction));
  return ir_.call_pure_hook("cudasim_integer", ir_.getInt64Ty(), inputs);
}

// Takes the opcode's words for memory order and scope, and emits a fence if it is a release. An
// acquire needs no code, since the runtime treats every atomic read as one (see Ordering).
PtxEmitter::MemoryOrder PtxEmitter::take_memory_order(PtxOpcode& opcode) {
  const bool device_wide = !opcode.take("cta");
  opcode.drop({"gpu", "sys", "weak"});
  opcode.drop_cache_hints();
  const bool releases = opcode.take_one_of({"release", "acq_rel"}).has_value();
  if (releases) ir_.fence(device_wide);
  return {.is_atomic = releases || opcode.take_one_of({"relaxed", "acquire"}),
          .is_volatile = opcode.take("volatile")};
}

llvm::Value* PtxEmitter::address(std::size_t index, bool is_shared) {
  if (!operand(index).is_address) throw UnsupportedPtx();
  const std::vector<std::string>& terms = operand(index).terms;
  Value* sum = ir_.getInt64(0);
  for (const std::string& term : llvm::drop_begin(terms)) sum = ir_.CreateAdd(read(term), sum);
  // Later steps can tell which object is meant only if its address is never an integer.
  if (Value* base = symbol(terms.at(0))) return ir_.CreatePtrAdd(base, sum);
  sum = ir_.CreateAdd(read(terms[0]), sum);
  return ir_.CreateIntToPtr(is_shared ? ir_.CreateAnd(sum, 0xffffffff) : sum, ir_.getPtrTy());
}

void PtxEmitter::load_or_store(PtxOpcode& opcode) {
  const bool stores = opcode.name() == "st";
  const MemoryOrder order = take_memory_order(opcode);
  const Scalar scalar = opcode.require_type().scalar;
  opcode.drop({"v2", "v4"});
  llvm::Type* type = ir_.getIntNTy(width_of(scalar));
  Value* first = address(stores ? 0 : 1, opcode.take_space_is_shared());
  const auto& terms = operand(stores ? 1 : 0).terms;
  const auto ordering =
      order.is_atomic ? llvm::AtomicOrdering::Monotonic : llvm::AtomicOrdering::NotAtomic;

  for (std::size_t index = 0; index < terms.size(); ++index) {
    Value* pointer = ir_.CreateConstGEP1_64(type, first, index);
    // A vector is aligned to its whole size.
    const llvm::Align alignment(width_of(scalar) / 8 * (index == 0 ? terms.size() : 1));
    if (stores) {
      Value* value = ir_.CreateTrunc(read(terms[index], scalar), type);
      ir_.CreateAlignedStore(value, pointer, alignment, order.is_volatile)->setOrdering(ordering);
    } else {
      llvm::LoadInst* load = ir_.CreateAlignedLoad(type, pointer, alignment, order.is_volatile);
      load->setOrdering(ordering);
      write(terms[index], ir_.CreateIntCast(load, ir_.getInt64Ty(), is_signed(scalar)));
    }
  }
}

// Emits atom or red as a load and a store. The runtime runs no other thread between them.
void PtxEmitter::atomic(PtxOpcode& opcode) {
  take_memory_order(opcode);
  const std::size_t first = opcode.name() == "atom" ? 1 : 0;
  Value* pointer = address(first, opcode.take_space_is_shared());
  ir_.check_atomic(pointer);
  static constexpr std::array operations = {"cas", "exch", "add", "min", "max",
                                            "and", "or",   "xor", "inc", "dec"};
  const auto* found = llvm::find_if(operations, [&](auto word) { return opcode.take(word); });
  if (found == operations.end()) throw UnsupportedPtx();
  const std::string_view name = *found;
  const bool replaces = name == "cas" || name == "exch";
  const Instruction instruction = opcode.take_arithmetic(replaces ? "add" : name);

  llvm::Type* type = ir_.getIntNTy(width_of(instruction.type) * instruction.lanes);
  Value* given = input(first + 1, instruction.type);
  Value* swapped = name == "cas" ? input(first + 2) : nullptr;
  llvm::LoadInst* old = ir_.CreateLoad(type, pointer);
  old->setOrdering(llvm::AtomicOrdering::Monotonic);
  const auto store = [&](Value* bits) {
    ir_.CreateStore(ir_.CreateTrunc(bits, type), pointer)->setOrdering(old->getOrdering());
  };
  if (swapped != nullptr) {
    ir_.only_if(ir_.CreateICmpEQ(old, ir_.CreateTrunc(given, type)), [&] { store(swapped); });
  } else if (name == "add" && instruction.type == Scalar::f32) {
    store(ir_.atomic_f32_sum(pointer, ir_.to_bits(old), given));
  } else {
    store(replaces ? given : compute(instruction, {ir_.to_bits(old), given}));
  }
  if (first == 1) output(old);
}

// Emits cp.async as an immediate copy, so there is nothing to commit or wait for.
void PtxEmitter::async_copy(PtxOpcode& opcode) {
  if (!opcode.take("async")) throw UnsupportedPtx();
  if (opcode.take_one_of({"commit_group", "wait_group", "wait_all", "commit", "wait"})) {
    opcode.drop({"group", "all"});
    return;
  }
  const bool is_shared = opcode.take_space_is_shared();
  opcode.drop_cache_hints();
  if (opcode.take("mbarrier")) {
    opcode.drop({"arrive", "b64"});
    // Without .noinc, the instruction raises the pending count and then arrives, which cancels out.
    if (opcode.take("noinc")) arrive(address(0, is_shared), ir_.getInt64(1), false);
    return;
  }
  opcode.finish();
  // The size is 4, 8 or 16, and both ends are aligned to it. Bytes beyond `copied` become zero.
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(input(2));
  if (size == nullptr) throw UnsupportedPtx();
  const llvm::Align alignment(size->getZExtValue());
  Value* target = address(0, true);
  Value* copied = input(operand_count() > 3 ? 3 : 2);
  ir_.CreateMemCpy(target, alignment, address(1, false), alignment, copied);
  ir_.CreateMemSet(ir_.CreatePtrAdd(target, copied), ir_.getInt8(0),
                   ir_.CreateSub(input(2), copied), llvm::MaybeAlign());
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
  const int space = opcode.take_one_of({"global", "shared", "local"}).value();
  output(
      ir_.call_pure_hook("cudasim_is_in_space", ir_.getInt32Ty(), {input(1), ir_.constant(space)}));
}

void PtxEmitter::barrier(PtxOpcode& opcode) {
  opcode.drop({"cta", "aligned", "sync", "u32", "pred"});
  if (opcode.take("warp")) {
    warp_operation(WarpOperation::sync, ir_.getInt64(0), ir_.constant(0), ir_.constant(0));
    return;
  }
  const bool reduces = opcode.take("red");
  const bool all = opcode.take("and");
  const std::size_t number = reduces ? 1 : 0;
  const bool counts_threads = operand_count() == (reduces ? 4 : 2);
  // An intrinsic's predicate is true if it is any non-zero int. The hook counts true votes, so for
  // `.and` each thread votes its negated predicate, and the result is whether none voted.
  Value* vote = reduces ? ir_.CreateIsNotNull(input32(operand_count() - 1)) : ir_.getFalse();
  // The 1 is a placeholder, which identify_barriers replaces with the barrier's real identity.
  // In a whole function, a compiler has written __syncthreads as bar.sync with no count.
  const bool is_syncthreads =
      opcode.take("syncthreads") || (is_whole_function_ && opcode.name() == "bar" &&
                                     !counts_threads && operand(number).terms.at(0) == "0");
  const std::uint32_t identity = is_syncthreads         ? 1
                                 : opcode.take("group") ? 1 | barrier_may_differ
                                                        : 0;
  Value* votes = ir_.call_hook("cudasim_barrier", ir_.getInt32Ty(),
                               {ir_.constant(identity), input32(number),
                                counts_threads ? input32(number + 1) : ir_.constant(0),
                                ir_.CreateZExt(all ? ir_.CreateNot(vote) : vote, ir_.getInt32Ty()),
                                ir_.constant(!opcode.take("arrive"))});
  if (!reduces) return;
  if (opcode.take("popc")) {
    output(votes);
  } else {
    opcode.take("or");
    output(all ? ir_.CreateIsNull(votes) : ir_.CreateIsNotNull(votes));
  }
}

void PtxEmitter::warp_instruction(PtxOpcode& opcode) {
  using enum WarpOperation;
  if (!opcode.take("sync")) throw UnsupportedPtx();
  const auto type = opcode.take_type();
  const Scalar scalar = type ? type->scalar : Scalar::u32;
  Value* value = scalar == Scalar::u64 ? input(1) : ir_.to_bits(input32(1));
  Value* zero = ir_.constant(0);
  if (opcode.name() == "shfl") {
    warp_operation(choose(opcode, shuffle_up, {"up", "down", "bfly", "idx"}), value, input32(2),
                   input32(3));
  } else if (opcode.name() == "vote") {
    warp_operation(choose(opcode, vote_all, {"all", "any", "uni", "ballot"}),
                   ir_.to_bits(input_predicate(1)), zero, zero);
  } else if (opcode.name() == "match") {
    warp_operation(choose(opcode, match_any, {"any", "all"}), value, zero, zero);
  } else {
    WarpOperation operation =
        choose(opcode, reduce_add, {"add", "min", "max", "umin", "umax", "and", "or", "xor"});
    if (!is_signed(scalar) && operation == reduce_min) operation = reduce_unsigned_min;
    if (!is_signed(scalar) && operation == reduce_max) operation = reduce_unsigned_max;
    warp_operation(operation, value, zero, zero);
  }
}

// The hook's second argument is the value's taint, which hook_accesses fills in later.
llvm::Value* PtxEmitter::call_warp_hook(WarpOperation operation, Value* value, Value* mask,
                                        Value* selector, Value* bounds) {
  return ir_.call_hook("cudasim_warp", ir_.tainted_type(),
                       {value, ir_.constant(0), ir_.constant(operation), mask, selector, bounds});
}

// Emits a warp operation and writes its results. The statement's last operand is the lane mask.
void PtxEmitter::warp_operation(WarpOperation operation, Value* value, Value* selector,
                                Value* bounds) {
  Value* met = call_warp_hook(operation, value, input32(operand_count() - 1), selector, bounds);
  if (operation == WarpOperation::sync) return;
  Value* result = ir_.CreateExtractValue(met, 0);
  output(ir_.CreateTrunc(result, ir_.getInt32Ty()));
  const auto& targets = operand(0).terms;
  if (targets.size() > 1) write(targets[1], ir_.CreateLShr(result, warp_predicate_bit));
}

}  // namespace shapefuzz::cudasim
