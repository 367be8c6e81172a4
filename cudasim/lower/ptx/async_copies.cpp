// Emits the asynchronous copies, the instructions that wait for them, and those that edit tensor
// maps. runtime/async carries them out.

#include <array>

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {
namespace {

using namespace access_flags;

// Returns an instruction with no lanes if the opcode names no reduction.
Instruction take_reduction(PtxOpcode& opcode, bool has_type) {
  for (const char* name : {"add", "min", "max", "and", "or", "xor", "inc", "dec"}) {
    if (!opcode.take(name)) continue;
    // A tensor's type is in its map.
    return has_type ? opcode.take_arithmetic(name) : PtxOpcode("reduce.u32").take_arithmetic(name);
  }
  return {.lanes = 0};
}

}  // namespace

llvm::Value* PtxEmitter::call_async_hook(llvm::StringRef name, llvm::Type* result,
                                         std::uint32_t flags, llvm::ArrayRef<Value*> arguments) {
  llvm::SmallVector<Value*> all = {ir_.constant(flags)};
  for (Value* argument : arguments)
    all.push_back(argument->getType()->isPointerTy() ? ir_.to_bits(argument) : argument);
  return ir_.call_hook((async_hook_prefix + name).str(), result, all);
}

// Emits the instruction if it commits a group or waits for one, and returns whether it does.
bool PtxEmitter::group_instruction(PtxOpcode& opcode, AsyncGroups groups) {
  const bool waits_for_all = opcode.take("wait_all");
  const bool commits = waits_for_all || opcode.take("commit_group");
  const bool waits = waits_for_all || opcode.take("wait_group");
  if (commits) ir_.call_hook("cudasim_commit_group", ir_.getVoidTy(), {ir_.constant(groups)});
  if (waits) {
    ir_.call_hook("cudasim_wait_group", ir_.getVoidTy(),
                  {ir_.constant(opcode.take("read") ? AsyncGroups::bulk_reads : groups),
                   waits_for_all ? ir_.constant(0) : input32(0)});
  }
  return commits || waits;
}

void PtxEmitter::async_copy(PtxOpcode& opcode) {
  if (!opcode.take("async")) throw UnsupportedPtx();
  if (opcode.take("bulk")) return bulk_copy(opcode);
  if (group_instruction(opcode, AsyncGroups::copies)) return;
  const bool is_shared = opcode.take_space_is_shared();
  const std::size_t operands = operand_count() - (opcode.take("L2::cache_hint") ? 1 : 0);
  opcode.drop_cache_hints();
  if (opcode.take("mbarrier")) {
    opcode.drop({"arrive", "b64"});
    call_async_hook("mbarrier", ir_.getInt64Ty(), 0,
                    {ir_.constant(MbarrierOperation::track_copies), address(0, is_shared),
                     ir_.getInt64(opcode.take("noinc") ? 1 : 0)});
    return;
  }
  // A fourth operand is the number of bytes to read, or a predicate that says to read none.
  Value* copied = operands < 4 ? input32(2)
                  : operand(3).is_predicate
                      ? ir_.CreateSelect(input_predicate(3), ir_.constant(0), input32(2))
                      : input32(3);
  call_async_hook("copy", ir_.getVoidTy(), 0,
                  {address(0, true), address(1, false), input32(2), copied});
}

// The operands are the destination, the source, a size unless one of those is a tensor, an mbarrier
// unless the copy has a group, and then a multicast's mask.
void PtxEmitter::bulk_copy(PtxOpcode& opcode) {
  if (group_instruction(opcode, AsyncGroups::bulk_copies)) return;
  const bool is_tensor = opcode.take("tensor");
  const std::size_t rank =
      is_tensor ? opcode.take_one_of({"1d", "2d", "3d", "4d", "5d"}).value() + 1 : 0;
  const bool is_from_global = !opcode.take("bulk_group") && opcode.take("global");
  const bool signals = opcode.take("mbarrier::complete_tx::bytes");
  const bool multicasts = opcode.take("multicast::cluster");
  opcode.drop({"reduce", "tile", "global", "shared::cta", "shared::cluster", "L2"});
  opcode.drop_cache_hints();
  if (opcode.take("prefetch")) return;
  Value* reduction = ir_.encoded(take_reduction(opcode, !is_tensor));
  opcode.finish();

  const std::size_t signal = is_tensor ? 2 : 3;
  Value* mbarrier = signals ? address(signal, true) : ir_.getInt64(0);
  Value* mask = multicasts ? ir_.CreateAnd(input32(signal + 1), 0xffff) : ir_.constant(0);
  if (!is_tensor) {
    call_async_hook(
        "bulk_copy", ir_.getVoidTy(), in_async_proxy,
        {address(0, signals), address(1, !is_from_global), input32(2), mbarrier, mask, reduction});
    return;
  }
  const std::size_t tensor = signals ? 1 : 0;
  Value* map = address(tensor, false, rank);
  Value* corner = on_stack(ir_.getInt32Ty(), llvm::ArrayRef(operand(tensor).terms).take_back(rank),
                           Scalar::s32);
  call_async_hook(
      "tensor_copy", ir_.getVoidTy(), in_async_proxy,
      {address(1 - tensor, true), map, corner, ir_.constant(rank), mbarrier, mask, reduction});
}

// Emits st.async or red.async, as a copy from the stack.
void PtxEmitter::async_store(PtxOpcode& opcode) {
  if (!opcode.take("mbarrier::complete_tx::bytes")) throw UnsupportedPtx();
  opcode.drop({"weak", "relaxed", "cluster", "shared::cluster", "v2", "v4"});
  const Instruction reduction = take_reduction(opcode, true);
  const Scalar scalar = reduction.lanes != 0 ? reduction.type : opcode.require_type().scalar;
  const std::vector<std::string>& terms = operand(1).terms;
  call_async_hook("bulk_copy", ir_.getVoidTy(), 0,
                  {address(0, true), on_stack(ir_.getIntNTy(width_of(scalar)), terms, scalar),
                   ir_.constant(terms.size() * width_of(scalar) / 8), address(2, true),
                   ir_.constant(0), ir_.encoded(reduction)});
}

llvm::Value* PtxEmitter::on_stack(llvm::Type* type, llvm::ArrayRef<std::string> terms,
                                  Scalar scalar) {
  Value* array = ir_.make_local(llvm::ArrayType::get(type, terms.size()));
  for (std::size_t index = 0; index < terms.size(); ++index) {
    ir_.CreateStore(ir_.CreateTrunc(read(terms[index], scalar), type),
                    ir_.CreateConstGEP1_64(type, array, index));
  }
  return array;
}

void PtxEmitter::tensor_map(PtxOpcode& opcode) {
  const bool is_shared = opcode.take_space_is_shared();
  if (opcode.take("cp_fenceproxy")) {
    // The warp copies the map together. Here each lane stores all of it, with the same bytes.
    opcode.drop({"tensormap::generic", "release", "sync", "aligned"});
    sync_whole_warp();
    ir_.CreateMemCpy(address(0, false), llvm::Align(16), address(1, true), llvm::Align(16),
                     input(2));
    ir_.fence(opcode.take_scope());
    sync_whole_warp();
    return;
  }
  opcode.drop({"replace", "tile", "b1024"});
  const int field = opcode
                        .take_one_of({"global_address", "rank", "box_dim", "global_dim",
                                      "global_stride", "element_stride", "elemtype",
                                      "interleave_layout", "swizzle_mode", "fill_mode"})
                        .value();
  const std::size_t last = operand_count() - 1;
  Value* value = input_bits(last, opcode.require_type().scalar);
  call_async_hook("edit_tensor_map", ir_.getVoidTy(), 0,
                  {address(0, is_shared), ir_.constant(field),
                   last == 2 ? input32(1) : ir_.constant(0), value});
}

void PtxEmitter::mbarrier(PtxOpcode& opcode) {
  using enum MbarrierOperation;
  opcode.drop({"b64", "release", "acquire", "cta", "cluster", "noComplete"});
  const std::uint32_t flags = opcode.take("relaxed") ? 0 : is_release;
  const bool is_shared = opcode.take_space_is_shared();
  const auto operate = [&](MbarrierOperation operation, std::size_t place, Value* value) {
    return call_async_hook("mbarrier", ir_.getInt64Ty(), flags,
                           {ir_.constant(operation), address(place, is_shared), value});
  };
  if (const auto drops = opcode.take_one_of({"arrive", "arrive_drop"})) {
    const bool expects = opcode.take("expect_tx");
    if (expects) operate(expect_bytes, 1, input(2));
    output(operate(*drops == 1 ? arrive_and_drop : arrive, 1,
                   operand_count() > 2 && !expects ? input(2) : ir_.getInt64(1)));
  } else if (opcode.take_one_of({"test_wait", "try_wait"})) {
    output(operate(opcode.take("parity") ? test_parity : test_token, 1, input(2)));
  } else if (opcode.take("pending_count")) {
    output(ir_.CreateAnd(input(1), (1 << mbarrier_count_bits) - 1));
  } else if (opcode.take("inval")) {
    operate(invalidate, 0, ir_.getInt64(0));
  } else {
    constexpr std::array operations = {initialize, expect_bytes, complete_bytes};
    operate(operations.at(opcode.take_one_of({"init", "expect_tx", "complete_tx"}).value()), 0,
            input(1));
  }
}

}  // namespace shapefuzz::cudasim
