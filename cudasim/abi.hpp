// Defines the interface between lowered device code (lower/) and the simulator's runtime
// (runtime/): the tables that describe a .cu file, the layout of shared memory, and the arguments
// of the hooks. A hook is a `cudasim_*` function of the runtime that lowered code calls.
//
// Device code never dereferences a shared or global address that it computes. It passes the address
// to a hook, which checks it and returns where the bytes really are. This lets every object lie far
// from every other, so that an overrun cannot land in a neighbour, and makes host code crash if it
// dereferences a device pointer.
#pragma once

#include <array>
#include <cstdint>

namespace shapefuzz::cudasim {

// Shared memory is the lowest 4 GiB of the device's addresses, since PTX holds shared addresses in
// 32 bits. That range is cut into slots of 4 MiB, and each variable lies in the middle of its own.
constexpr int shared_slot_bits = 22;
constexpr std::uint64_t shared_slot_count = 1024;
constexpr std::uint64_t null_slot = 0;
constexpr std::uint64_t empty_slot = 1;     // For built-ins like `threadIdx`, with no bytes.
constexpr std::uint64_t dynamic_slot = 2;   // Every `extern __shared__` array.
constexpr std::uint64_t reserved_slot = 3;  // The 1 KiB that cooperative groups use.
constexpr std::uint64_t first_static_slot = 4;
// The slots from here up stand for the variables of the cluster's blocks, 32 for each block.
constexpr std::uint64_t first_remote_slot = 512;

// A matrix descriptor of wgmma holds only this many bytes' worth of an address's low bits.
constexpr std::uint64_t shared_window_bytes = 1 << 18;

// Returns the address of the variable in `slot`. A block's variables have different places in the
// window, so that a descriptor names just one. Each slot also adds a different number of windows,
// so that an index that is a power of two does not reach from one variable exactly into another.
constexpr std::uint64_t shared_address(std::uint64_t slot, std::uint64_t place_in_window = 0) {
  return ((2 * slot + 1) << (shared_slot_bits - 1)) + slot % 3 * shared_window_bytes +
         place_in_window;
}

// The next four structs are tables that lower/unit.cpp emits. Every field is 8 bytes wide, so the
// lowering tool can ignore padding.
struct SharedVariable {
  const char* name;
  std::uint64_t address;
  std::uint64_t bytes;

  constexpr std::uint64_t slot() const { return address >> shared_slot_bits; }
};

struct KernelEntry {
  const char* name;
  void (*run_thread)(void** arguments);
  std::uint64_t max_threads;  // From __launch_bounds__, or zero.
  std::uint64_t registers;    // For each thread, as ptxas counted them, or zero.
  const SharedVariable* shared;
  std::uint64_t shared_count;
  const std::uint64_t* parameter_bytes;
  std::uint64_t parameter_count;
  std::array<std::uint64_t, 3> cluster;  // From __cluster_dims__, or zeros.
};

struct VariableEntry {
  const char* symbol;
  const char* name;
  void* address;
  std::uint64_t bytes;
  std::uint64_t is_managed;
  std::uint64_t is_constant;
};

// Describes the kernels and device variables of one .cu file.
struct Unit {
  const KernelEntry* kernels;
  std::uint64_t kernel_count;
  const VariableEntry* variables;
  std::uint64_t variable_count;
  std::uint64_t architecture;  // 80 for sm_80.
  // These are empty unless kernels were deferred, and so are missing from `kernels`. The script is
  // for sh, and builds the kernel named $1 into the library $2, which belongs in the folder.
  const char* kernel_script;
  const char* kernel_folder;
};

// The name of the Unit in a deferred kernel's library.
constexpr const char* deferred_unit_symbol = "cudasim_deferred_unit";

// The bits of the `flags` argument of the hooks cudasim_read and cudasim_write.
namespace access_flags {
constexpr std::uint32_t alignment_mask = 15;  // The address's bits that must be zero.
constexpr std::uint32_t is_atomic = 1 << 4;
constexpr std::uint32_t is_volatile = 1 << 5;
constexpr std::uint32_t may_race = 1 << 6;  // The user allows races on this source line.
// A write's `value` argument normally holds the bits written. With value_is_source it is the
// address of the bytes, as for memcpy. With value_is_fill it is one repeated byte, as for memset.
constexpr std::uint32_t value_is_source = 1 << 7;
constexpr std::uint32_t value_is_fill = 1 << 8;
// Skips the race check for this read. A second call makes the check if the value is used: see
// lower/discarded_loads.hpp.
constexpr std::uint32_t unrecorded = 1 << 9;
constexpr std::uint32_t is_real = 1 << 10;  // A read of a floating-point number.
constexpr std::uint32_t is_release = 1 << 11;
// An atomic access with neither of these has the whole device as its scope.
constexpr std::uint32_t block_scope = 1 << 12;
constexpr std::uint32_t cluster_scope = 1 << 13;
// A bulk copy or a wgmma makes the access, so it needs a proxy fence after an ordinary write.
constexpr std::uint32_t in_async_proxy = 1 << 14;
// The read is checked against earlier writes, but later writes are not checked against it.
constexpr std::uint32_t unremembered = 1 << 15;
// The bits from here up are the slot of the shared variable that the code indexes, if it is known.
constexpr int slot_shift = 16;
// An access with either of these is strong, in the words of the PTX ISA.
constexpr std::uint32_t atomic_or_volatile = is_atomic | is_volatile;
// Most accesses have no flags but these.
constexpr std::uint32_t usual = alignment_mask | is_real | ~0U << slot_shift;
}  // namespace access_flags

// Many threads of a block read the same shared bytes between two barriers. Once the hook has
// checked such a read, it leaves an entry here, and device code repeats the read with no call.
struct RepeatableRead {
  // The address shifted by read_tag_shift, plus a number for the instruction and its size. It is
  // no_read_tag if the entry is empty.
  std::uint64_t tag;
  const void* bytes;
  std::uint32_t last_thread;
  // Only the runtime uses the rest.
  std::uint32_t first_thread;
  std::int32_t site;
  std::uint32_t flags;
};
constexpr int read_tag_shift = 16;
constexpr std::uint64_t no_read_tag = 0;
// A read's entry is the one at its address divided by its size, modulo this.
constexpr std::uint64_t repeatable_read_count = 1 << 14;

// What device code shares with the runtime, under the name `running_symbol`.
struct Running {
  // The launch's memory accesses, and its changes to barriers that others may wait for.
  std::int64_t steps;
  std::uint32_t thread;
  alignas(64) std::array<RepeatableRead, repeatable_read_count> reads;
};
constexpr const char* running_symbol = "cudasim_running";

// The threads that a fence or an atomic operation orders.
enum class Scope : std::uint8_t { block, cluster, device };

// The hooks whose names start with this take access flags first, which hook_accesses adds to.
constexpr const char* async_hook_prefix = "cudasim_async_";

// Each thread commits and waits for its asynchronous operations of each of these kinds in groups.
enum class AsyncGroups : std::uint8_t { copies, bulk_copies, bulk_reads, products };

enum class MbarrierOperation : std::uint8_t {
  initialize,
  invalidate,
  arrive,
  arrive_and_drop,
  expect_bytes,
  complete_bytes,
  track_copies,  // cp.async.mbarrier.arrive, whose value is 1 with .noinc.
  test_token,
  test_parity,
};

// The low bits of the token that an arrival returns hold the number of arrivals that were pending.
constexpr int mbarrier_count_bits = 20;

// In the order of the words that lower/ptx/async_copies.cpp lists.
enum class TensorMapField : std::uint8_t {
  address,
  rank,
  box,
  dim,
  stride,
  step,
  type,
  interleave,
  swizzle,
  fill,
};

// Accompanies each value in device code. It is zero for a good value. For one that was computed
// from garbage, such as unset memory, it says where: see runtime/checks/garbage.hpp.
using Taint = std::uint32_t;

struct Tainted {
  std::uint64_t bits;
  Taint taint;
};

// Each barrier call has an identity, with which the runtime checks that a block's threads all wait
// at the same call. Identities count from 1 within a kernel, and 0 turns the check off. This bit in
// an identity lets threads wait at different calls, as a cooperative group's sync() does.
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
  elect,
  arrive_at_barrier,  // At one with a count of threads. Only the runtime asks for this.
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
  cluster_index,
  cluster_count,
  block_in_cluster,
  cluster_size,
  rank_in_cluster,
  blocks_in_cluster,
  has_explicit_cluster,
  grid_workspace,  // Axis 0 is the low half of its address, and axis 1 the high half.
};

enum class Fp8Format : std::uint8_t { e4m3, e5m2 };

enum class AddressSpace : std::uint8_t { global, shared, local };

}  // namespace shapefuzz::cudasim
