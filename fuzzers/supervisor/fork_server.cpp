#include "fuzzers/supervisor/fork_server.hpp"

#include <thread>

namespace shapefuzz {

ForkServer::ForkServer(const WorkerConfig& config, Module module)
    : module_(std::move(module)),
      server_(config, module_, Copies::plain),
      targets_(server_.ask({}).targets) {
  send(server_.channel(), WorkerRequest{WorkerRequest::Verb::serve_forks});
}

std::optional<ForkReceipt> ForkServer::order(const ForkOrder& order) {
  const std::scoped_lock guard(lock_);
  return place_order(server_.channel(), order);
}

std::unique_ptr<Process> ForkServer::fork(const WorkerDescriptors& descriptors) {
  const std::optional<ForkReceipt> receipt = order({.descriptors = descriptors});
  if (!receipt || receipt->id < 0) fail("cannot start a worker for {}", module_.library.string());
  return std::make_unique<Process>(receipt->id,
                                   [this](pid_t id, bool may_wait) { return reap(id, may_wait); });
}

// This polls, because the server must not block while other threads have requests for it.
std::optional<Process::Ending> ForkServer::reap(pid_t id, bool may_wait) {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
    const std::optional<ForkReceipt> receipt = order({id});
    // If the server has gone, its workers were killed with it.
    if (!receipt) return Process::Ending{.signal = SIGKILL};
    if (receipt->ending || !may_wait) return receipt->ending;
  }
}

}  // namespace shapefuzz
