#include "fuzzers/supervisor/fork_server.hpp"

#include <thread>

namespace shapefuzz {

ForkServer::ForkServer(const WorkerConfig& config, Module module)
    : module_(std::move(module)),
      server_(config, module_, Copies::plain),
      targets_(server_.ask({}).targets) {
  send(server_.channel(), WorkerRequest{WorkerRequest::Verb::serve_forks});
}

std::optional<ForkReply> ForkServer::ask(const ForkRequest& request) {
  const std::scoped_lock guard(lock_);
  return ask_fork_server(server_.channel(), request);
}

std::unique_ptr<Process> ForkServer::fork(const WorkerDescriptors& descriptors) {
  const std::optional<ForkReply> reply = ask({.descriptors = descriptors});
  if (!reply || reply->id < 0) fail("cannot start a worker for {}", module_.library.string());
  return std::make_unique<Process>(reply->id,
                                   [this](pid_t id, bool may_wait) { return reap(id, may_wait); });
}

// This polls, because the server must not block while other threads have requests for it.
std::optional<Process::Ending> ForkServer::reap(pid_t id, bool may_wait) {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
    const std::optional<ForkReply> reply = ask({id});
    // If the server has gone, its workers were killed with it.
    if (!reply) return Process::Ending{.signal = SIGKILL};
    if (reply->ending || !may_wait) return reply->ending;
  }
}

}  // namespace shapefuzz
