// Emits fences, barriers and warp operations.

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {
namespace {

// Returns the operation that the opcode names. `words` must follow the enum's order from `first`
// on.
WarpOperation choose(PtxOpcode& opcode, WarpOperation first,
                     std::initializer_list<std::string_view> words) {
  return static_cast<WarpOperation>(static_cast<int>(first) + opcode.take_one_of(words).value());
}

}  // namespace

// A fence for a proxy other than the async one is taken as an ordinary fence.
void PtxEmitter::fence(PtxOpcode& opcode) {
  opcode.drop({"proxy", "alias", "tensormap::generic", "sc", "acq_rel", "release"});
  const bool only_acquires = opcode.take("acquire");
  const bool is_shared =
      opcode
          .take_one_of({"shared", "shared::cta", "shared::cluster", "sync_restrict::shared::cta",
                        "sync_restrict::shared::cluster"})
          .has_value();
  const Scope scope = opcode.take_scope();
  if (opcode.take_one_of({"async", "async::generic"})) {
    ir_.call_hook("cudasim_fence_async_proxy", ir_.getVoidTy(),
                  {ir_.constant(!opcode.take("global")), ir_.constant(!is_shared)});
  } else if (opcode.take("mbarrier_init")) {
    ir_.call_hook("cudasim_fence_mbarrier_inits", ir_.getVoidTy(), {});
  } else if (!only_acquires) {
    ir_.fence(scope);
  }
}

void PtxEmitter::barrier(PtxOpcode& opcode) {
  opcode.drop({"cta", "aligned", "sync", "u32", "pred"});
  if (opcode.take("cluster")) {
    opcode.drop({"release", "acquire"});
    if (opcode.take_one_of({"arrive", "wait"}).value() == 0) {
      ir_.call_hook("cudasim_cluster_arrive", ir_.getVoidTy(),
                    {ir_.constant(!opcode.take("relaxed"))});
    } else {
      ir_.call_hook("cudasim_cluster_wait", ir_.getVoidTy(), {});
    }
    return;
  }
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

void PtxEmitter::set_registers(PtxOpcode& opcode) {
  opcode.drop({"inc", "dec", "sync", "aligned", "u32"});
  ir_.call_hook("cudasim_set_registers", ir_.getVoidTy(), {input32(0)});
}

void PtxEmitter::warp_instruction(PtxOpcode& opcode) {
  using enum WarpOperation;
  if (!opcode.take("sync")) throw UnsupportedPtx();
  if (opcode.name() == "elect")
    return warp_operation(elect, ir_.getInt64(0), ir_.constant(0), ir_.constant(0));
  const auto type = opcode.take_type();
  const Scalar scalar = type ? type->scalar : Scalar::u32;
  Value* value = input_bits(1, scalar);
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

llvm::Value* PtxEmitter::whole_warp_operation(WarpOperation operation, Value* value, Value* lane) {
  return ir_.CreateExtractValue(
      call_warp_hook(operation, value, ir_.constant(~0U), lane, ir_.constant(31)), 0);
}

void PtxEmitter::sync_whole_warp() {
  whole_warp_operation(WarpOperation::sync, ir_.getInt64(0), ir_.constant(0));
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
