// Defines what the race check remembers of an access, and of an asynchronous operation.
#pragma once

#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/checks/view.hpp"
#include "cudasim/runtime/exec/launch.hpp"

namespace shapefuzz::cudasim {

// A copy or a matrix product that a thread starts and does not wait for. The simulator carries it
// out at once, but its accesses precede another only if the right wait comes between them.
struct AsyncOperation {
  enum class Kind : std::uint8_t {
    copy,        // cp.async.
    signalling,  // A bulk copy or a store that signals an mbarrier.
    bulk_read,   // The half of a bulk copy that reads shared memory.
    bulk_write,  // The half that writes global memory.
    product,     // wgmma.
  };

  Kind kind;
  bool is_committed = false;
  // A View that knows what `agent` did at the time `issued` knows that the operation is done.
  Time issued = 0;
  Agent agent = 0;
  // When its own thread waited for its group, or zero. From then on it is like an access of that
  // thread's.
  Time waited = 0;
};

// Those of the running launch. The first is unused.
[[clang::no_destroy]] inline Vector<AsyncOperation> async_operations;

struct Access {
  // An asynchronous access has this bit in `block`, so that it never passes for its thread's own.
  static constexpr std::uint32_t async_bit = 1U << 31;

  std::uint32_t block = 0;
  // Zero if there was no access. For an asynchronous one, its place in `async_operations`.
  Time time = 0;
  Site site = 0;
  std::uint16_t thread : 14 = 0;
  std::uint16_t is_write : 1 = false;
  // Others stored the same value, so a reader may have it from any of them.
  std::uint16_t repeated : 1 = false;
  std::uint16_t flags = 0;  // From access_flags.

  bool is_strong() const { return (flags & access_flags::atomic_or_volatile) != 0; }
  bool is_async() const { return (block & async_bit) != 0; }
  std::uint32_t block_index() const { return block & ~async_bit; }
  const AsyncOperation& operation() const { return async_operations[time]; }
};

constexpr Scope scope_of(std::uint32_t flags) {
  return (flags & access_flags::block_scope) != 0     ? Scope::block
         : (flags & access_flags::cluster_scope) != 0 ? Scope::cluster
                                                      : Scope::device;
}

}  // namespace shapefuzz::cudasim
