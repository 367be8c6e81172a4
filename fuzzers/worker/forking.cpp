#include "fuzzers/worker/forking.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "fuzzers/protocol/fork_messages.hpp"

namespace shapefuzz {
namespace {

void become_worker(WorkerStatus& status, const WorkerDescriptors& descriptors) {
  const auto [output, channel, memory] = descriptors;
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(channel, channel_descriptor);
  attach_to_parent();
  if (mmap(&status, sizeof status, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, memory, 0) ==
      MAP_FAILED)
    _exit(2);
}

}  // namespace

void attach_to_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Make this the first process that Linux kills when memory runs out. A stream is not used,
  // because its buffer would look uninitialized to MemorySanitizer.
  const Descriptor score(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
  write(score.number(), "1000", 4);
  // The supervisor may have requested a search and then died, and nothing would stop that search.
  pollfd channel{channel_descriptor, 0};
  if (poll(&channel, 1, 0) != 0) _exit(0);
}

void serve_forks(WorkerStatus& status, const ForkHooks& hooks) {
  while (const std::optional<ForkRequest> request = receive_fork_request(channel_descriptor)) {
    if (request->id != 0) {
      send_fork_reply(channel_descriptor, {request->id, Process::reap_child(request->id, false)});
      continue;
    }
    hooks.before();
    // With one thread there is nothing for fork's handlers to do, and ASan's take 10 ms.
    const pid_t id = _Fork();
    (id == 0 ? hooks.in_child : hooks.in_parent)();
    if (id == 0) become_worker(status, request->descriptors);
    for (const int descriptor : request->descriptors) close(descriptor);
    if (id == 0) return;
    send_fork_reply(channel_descriptor, {id});
  }
  _exit(0);
}

}  // namespace shapefuzz
