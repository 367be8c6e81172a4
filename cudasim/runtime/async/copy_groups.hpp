// Follows the groups into which each thread of a block commits its copies of one kind.
#pragma once

#include <cstdint>

#include "cudasim/runtime/checks/access.hpp"

namespace shapefuzz::cudasim {

// Adds to `async_operations`, and returns the place there.
std::uint32_t add_operation(const AsyncOperation& operation);

// Every function is for the running thread.
class CopyGroups {
 public:
  explicit CopyGroups(AsyncOperation::Kind kind) : kind_(kind) {}

  void begin_block();
  // Returns the operation that a new copy is part of. Copies that only the same waits can cover
  // share one.
  std::uint32_t open_operation();
  void commit();
  // Waits for all groups but the newest `pending`.
  void wait(std::uint32_t pending);
  // Returns the fact that all copies so far are done, for an mbarrier to pass on.
  Fact all_done();

 private:
  struct Pending {
    std::uint32_t operation;
    std::uint32_t group;
  };
  struct Queue {
    bool is_open = false;  // Whether the newest pending operation takes more copies.
    std::uint32_t commits = 0;
    Vector<Pending> pending;
  };

  Queue& own_queue();

  AsyncOperation::Kind kind_;
  Vector<Queue> queues_;
};

}  // namespace shapefuzz::cudasim
