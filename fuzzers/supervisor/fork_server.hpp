// Manages a process that loads a real library once, and forks the workers that run it. Loading
// takes up to a second, and triaging a crash starts hundreds of workers. Forking is safe only if
// loading starts no thread, which cannot be assumed of users' own modules. KindTraits says which
// kinds of target use this.
#pragma once

#include <mutex>

#include "fuzzers/protocol/fork_messages.hpp"
#include "fuzzers/supervisor/worker_process.hpp"

namespace shapefuzz {

class ForkServer {
 public:
  // Starts the server, which is killed when the calling thread ends.
  ForkServer(const WorkerConfig& config, Module module);

  const std::vector<ListedTarget>& targets() const { return targets_; }
  // Forks a worker. Any thread may call this. The server must outlive the returned process.
  std::unique_ptr<Process> fork(const WorkerDescriptors& descriptors);

 private:
  std::optional<ForkReply> ask(const ForkRequest& request);
  std::optional<Process::Ending> reap(pid_t id, bool may_wait);

  Module module_;
  WorkerProcess server_;
  std::vector<ListedTarget> targets_;
  std::mutex lock_;
};

}  // namespace shapefuzz
