// How a worker begins and ends with its parent, which is the supervisor or a ForkServer.
#pragma once

#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

// Has this process killed with its parent, and ends it now if the supervisor has gone already. It
// keeps what its kernels start in its family, and is the first to go if the machine's memory runs
// out.
void settle_in();

// Returns only in a new worker, whose own channel, output and status have taken the server's
// places.
void serve_forks(WorkerStatus& status);

}  // namespace shapefuzz
