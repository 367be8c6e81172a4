#include "fuzzers/worker/serve.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "fuzzers/worker/coverage.hpp"
#include "fuzzers/worker/search.hpp"

namespace shapefuzz {
namespace {

WorkerReply list(const std::vector<RegisteredTarget>& targets) {
  WorkerReply reply;
  for (const RegisteredTarget& target : targets)
    reply.targets.push_back({target.name, target.signature, target.file, target.line,
                             target.capabilities(), target.host, target.library_version()});
  return reply;
}

WorkerReply run_case(Session& session, const WorkerRequest& request, Session::Mode mode) {
  const Case& c = *request.c;
  for (const Case& earlier : c.earlier) session.run_case(earlier, Session::Mode::sampled);
  WorkerReply reply{.verdict = request.is_dispensable
                                   ? session.run_if_affordable(
                                         c, mode, {.launch_work = INT64_MAX, .may_compile = true})
                                   : session.run_case(c, mode)};
  std::fflush(stdout);
  return reply;
}

WorkerReply cover(Session& session, const Case& c) {
  clear_counters();
  const Verdict verdict = session.run_if_affordable(c, Session::Mode::sampled, {});
  note_coverage(c, verdict, session.status().coverage);
  return {.verdict = verdict};
}

WorkerReply answer(Session& session, const WorkerRequest& request) try {
  using Verb = WorkerRequest::Verb;
  switch (request.verb) {
    case Verb::run_case: return run_case(session, request, Session::Mode::complete);
    case Verb::run_case_unforked: return run_case(session, request, Session::Mode::unforked);
    case Verb::run_for_launch_limits: return {.verdict = session.run_for_launch_limits(*request.c)};
    case Verb::cover: return cover(session, *request.c);
    case Verb::expect: return {.expected = session.expect(*request.c)};
    case Verb::outputs: return {.outputs = session.outputs(*request.c)};
    case Verb::write_native: return {.native = session.write_native(*request.c)};
    case Verb::search: search(session, request.job);
    case Verb::list:
    case Verb::serve_forks: break;
  }
  assertion_failed("the request is about a target", __FILE_NAME__, __LINE__);
} catch (const KernelReference::Fault& fault) {
  session.status().is_in_reference = false;
  return {.verdict = {Outcome::failed, fault.failure}};
}

// Exits if the process was not started by a supervisor.
WorkerStatus& attach_to_supervisor() {
  void* status =
      mmap(nullptr, sizeof(WorkerStatus), PROT_READ | PROT_WRITE, MAP_SHARED, status_descriptor, 0);
  if (status == MAP_FAILED) {
    std::fputs("shapefuzz-worker is started by shapefuzz.\n", stderr);
    _exit(2);
  }
  // Ctrl-C reaches the whole process group. The supervisor decides when a worker ends.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  attach_to_parent();
  return *static_cast<WorkerStatus*>(status);
}

}  // namespace

void serve(const std::function<LoadedTargets(CrashHandler&)>& load, const ForkHooks& hooks) {
  WorkerStatus& status = attach_to_supervisor();
  CrashHandler handler(status);
  const auto [targets, traced] = load(handler);
  handler.finish_loading();

  std::map<std::string, Session> sessions;
  const auto session_of = [&](const std::string& name) -> Session& {
    const RegisteredTarget* traced_target = traced.empty() ? nullptr : &find_target(traced, name);
    return sessions
        .try_emplace(name, WorkerContext{status, handler}, find_target(targets, name),
                     traced_target)
        .first->second;
  };
  while (const std::optional<WorkerRequest> request = receive_request(channel_descriptor)) {
    if (request->verb == WorkerRequest::Verb::serve_forks) {
      serve_forks(status, hooks);
    } else if (request->verb == WorkerRequest::Verb::list) {
      send(channel_descriptor, list(targets));
    } else {
      send(channel_descriptor, answer(session_of(request->target), *request));
    }
  }
  _exit(0);
}

}  // namespace shapefuzz
