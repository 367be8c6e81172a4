// Emits the mbarrier instructions, on which cuda::barrier and cuda::pipeline are built. An mbarrier
// is a 64-bit word of shared memory that is updated atomically. PTX leaves its layout opaque, so
// the simulator chooses its own.

#include "cudasim/lower/ptx/emitter.hpp"

namespace shapefuzz::cudasim {
namespace {

// From the lowest bit up, the word holds the number of arrivals still pending, the number that each
// phase expects, and the phase bit.
constexpr int count_bits = 20;
constexpr std::uint64_t count_mask = (1 << count_bits) - 1;
constexpr int phase_shift = 2 * count_bits;

}  // namespace

void PtxEmitter::mbarrier(PtxOpcode& opcode) {
  opcode.drop({"b64", "release", "acquire", "relaxed", "cta", "noComplete"});
  const bool is_shared = opcode.take_space_is_shared();
  if (opcode.take("inval")) return;
  if (opcode.take("pending_count")) {
    output(ir_.CreateAnd(input(1), count_mask));
  } else if (opcode.take("init")) {
    // Multiplying by 2^count_bits + 1 puts the count in both fields.
    ir_.CreateStore(ir_.CreateMul(ir_.to_bits(input32(1)), ir_.getInt64(count_mask + 2)),
                    address(0, is_shared));
  } else if (opcode.take_one_of({"test_wait", "try_wait"})) {
    Value* phase = opcode.take("parity") ? input(2) : ir_.CreateLShr(input(2), phase_shift);
    Value* current = ir_.CreateLShr(ir_.load_atomic(address(1, is_shared)), phase_shift);
    output(ir_.CreateAnd(ir_.CreateXor(current, phase), 1));
  } else {
    const bool drops = opcode.take_one_of({"arrive", "arrive_drop"}).value() == 1;
    Value* count = operand_count() > 2 ? ir_.to_bits(input32(2)) : ir_.getInt64(1);
    output(arrive(address(1, is_shared), count, drops));
  }
}

// Emits `count` arrivals, and starts the next phase if none is then pending. With `drops`, later
// phases expect that many fewer. Returns the old word, which is the token to wait with.
llvm::Value* PtxEmitter::arrive(Value* barrier, Value* count, bool drops) {
  ir_.fence(false);
  Value* old = ir_.load_atomic(barrier);
  Value* word = ir_.CreateSub(old, count);
  if (drops) word = ir_.CreateSub(word, ir_.CreateShl(count, count_bits));
  Value* expected = ir_.CreateAnd(ir_.CreateLShr(word, count_bits), count_mask);
  Value* next_phase = ir_.CreateXor(ir_.CreateOr(word, expected), std::uint64_t{1} << phase_shift);
  Value* is_complete = ir_.CreateIsNull(ir_.CreateAnd(word, count_mask));
  ir_.CreateStore(ir_.CreateSelect(is_complete, next_phase, word), barrier)
      ->setOrdering(llvm::AtomicOrdering::Monotonic);
  return old;
}

}  // namespace shapefuzz::cudasim
