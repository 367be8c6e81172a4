// What lowered device code and the runtime agree on: tables, addresses and the hooks' arguments.
//
// Device code never touches shared or global memory by the addresses that it computes. It hands
// each one to a hook, which checks it and returns where the bytes really are. So every object can
// lie far from every other, and host code that follows a device pointer faults.
#pragma once

#include <cstdint>

namespace shapefuzz::cudasim {

// Shared memory is the lowest 4 GiB of the device's addresses, since PTX holds its addresses in
// 32 bits. Each variable lies in the middle of a slot of its own.
constexpr int shared_slot_bits = 22;
constexpr std::uint64_t shared_slot_count = 1024;
constexpr std::uint64_t null_slot = 0;
constexpr std::uint64_t empty_slot = 1;     // For `threadIdx` and its kin, which have no bytes.
constexpr std::uint64_t dynamic_slot = 2;   // Every `extern __shared__` array.
constexpr std::uint64_t reserved_slot = 3;  // The driver's kilobyte, for cooperative groups.
constexpr std::uint64_t first_static_slot = 4;

// Staggered, so that a round index does not reach from one variable into another.
constexpr std::uint64_t shared_address(std::uint64_t slot) {
  return ((2 * slot + 1) << (shared_slot_bits - 1)) + slot * 181 % 1024 * 1024;
}

// Where cooperative groups find the counter of a grid-wide barrier. Nothing is there.
constexpr std::uint64_t grid_workspace = shared_address(empty_slot) + 1024;

// Every field of the tables is 8 bytes wide, so the lowering tool need not know of padding.
struct SharedVariable {
  const char* name;
  std::uint64_t slot;
  std::uint64_t bytes;
};

struct KernelEntry {
  const char* name;
  void (*run_thread)(void** arguments);
  std::uint64_t max_threads;  // From __launch_bounds__, or zero.
  const SharedVariable* shared;
  std::uint64_t shared_count;
};

struct VariableEntry {
  const char* symbol;
  const char* name;
  void* address;
  std::uint64_t bytes;
  std::uint64_t is_managed;
};

// The device side of one .cu file.
struct Unit {
  const KernelEntry* kernels;
  std::uint64_t kernel_count;
  const VariableEntry* variables;
  std::uint64_t variable_count;
};

namespace access_flags {
constexpr std::uint32_t alignment_mask = 15;  // The address's bits that must be zero.
constexpr std::uint32_t is_atomic = 1 << 4;
constexpr std::uint32_t is_volatile = 1 << 5;
constexpr std::uint32_t may_race = 1 << 6;
// A write's `value` is the bits written, unless one of these is set.
constexpr std::uint32_t value_is_source = 1 << 7;
constexpr std::uint32_t value_is_fill = 1 << 8;
// A read whose check for races is left to a second call, which is made if its value is used.
constexpr std::uint32_t unrecorded = 1 << 9;
constexpr std::uint32_t is_real = 1 << 10;  // A read of a floating-point number.
// The bits from here up are the slot of the shared variable that the code indexes, if it is known.
constexpr int slot_shift = 16;
}  // namespace access_flags

// Travels beside each value: zero, or where the garbage that it was computed from was picked up.
using Taint = std::uint32_t;

struct Tainted {
  std::uint64_t bits;
  Taint taint;
};

// A barrier's identity counts from 1 within its kernel, and is 0 if it is not watched. With this
// bit, threads may meet it at different places, as they may a cooperative group's.
constexpr std::uint32_t barrier_may_differ = 1U << 31;

enum class WarpOperation : std::uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_butterfly,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  vote_ballot,
  match_any,
  match_all,
  reduce_add,
  reduce_min,
  reduce_max,
  reduce_unsigned_min,
  reduce_unsigned_max,
  reduce_and,
  reduce_or,
  reduce_xor,
  multiply_matrices,  // The value is the address of the lane's MatrixRegisters.
};

// A warp operation's result has 32 bits. Its predicate, if it has one, is the bit above them.
constexpr int warp_predicate_bit = 32;

enum class SpecialRegister : std::uint8_t {
  thread_index,
  block_size,
  block_index,
  grid_size,
  lane,
  warp,
  dynamic_shared_bytes,
  multiprocessor,
  multiprocessor_count,
};

enum class AddressSpace : std::uint8_t { global, shared, local };

}  // namespace shapefuzz::cudasim
