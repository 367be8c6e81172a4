// A process that has loaded a real library once, and forks the workers that run it. Loading takes
// up to a second, and a crash's investigation starts hundreds of workers. The library must have
// started no thread by then, and so users' own modules are not served this way.
#pragma once

#include <mutex>

#include "fuzzers/protocol/fork_messages.hpp"
#include "fuzzers/supervisor/worker_process.hpp"

namespace shapefuzz {

class ForkServer {
 public:
  // The server ends with the thread that makes it.
  ForkServer(const WorkerConfig& config, Module module);

  const std::vector<ListedTarget>& targets() const { return targets_; }
  // For any thread. The server must outlive the process.
  std::unique_ptr<Process> fork(const WorkerDescriptors& descriptors);

 private:
  std::optional<ForkReceipt> order(const ForkOrder& order);
  std::optional<Process::Ending> reap(pid_t id, bool may_wait);

  Module module_;
  WorkerProcess server_;
  std::vector<ListedTarget> targets_;
  std::mutex lock_;
};

}  // namespace shapefuzz
