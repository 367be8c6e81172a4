// Defines the messages between a supervisor and a fork server. Each request gets one reply.
#pragma once

#include <array>

#include "support/os/process.hpp"

namespace shapefuzz {

// A worker's output pipe, its channel to the supervisor, and the shared memory for its status.
using WorkerDescriptors = std::array<int, 3>;

struct ForkRequest {
  // The worker to reap, if it has ended. 0 asks for a new worker with these descriptors.
  pid_t id = 0;
  WorkerDescriptors descriptors{};
};

struct ForkReply {
  pid_t id = 0;  // Negative if the fork failed.
  std::optional<Process::Ending> ending;
};

// Sends the request and waits for the reply. Returns nothing if the server has gone.
std::optional<ForkReply> ask_fork_server(int channel, const ForkRequest& request);

// Waits for a request. Returns nothing if the supervisor has gone. The caller must close the
// request's descriptors.
std::optional<ForkRequest> receive_fork_request(int channel);
void send_fork_reply(int channel, const ForkReply& reply);

}  // namespace shapefuzz
