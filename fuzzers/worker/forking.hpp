// Ties a worker's life to its parent's, and runs the worker's side of a ForkServer.
#pragma once

#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

// What an interpreter in this process needs to have called around a fork.
struct ForkHooks {
  void (*before)() = [] {};
  void (*in_parent)() = [] {};
  void (*in_child)() = [] {};
};

// Arranges for this process to be killed when its parent dies, and exits now if the supervisor has
// gone already. The process also adopts the orphans of any programs that its kernels start, and is
// the first to be killed if the machine runs out of memory.
void attach_to_parent();

// Forks and reaps workers on request. Returns only in a new worker, in which the server's channel,
// output and status have been replaced by the worker's own.
void serve_forks(WorkerStatus& status, const ForkHooks& hooks);

}  // namespace shapefuzz
