#include "fuzzers/supervisor/remote_runner.hpp"

#include "core/case/large.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "oracles/contract/variants.hpp"

namespace shapefuzz {

WorkerReply RemoteRunner::ask(WorkerRequest::Verb verb, const Case& c, const TimeoutPolicy& policy,
                              Coverage* coverage, bool is_dispensable) {
  const Variants variants = process_variants(*target_.contract, c);
  auto worker = std::ranges::find(workers_, variants, &Worker::variants);
  if (worker == workers_.end()) {
    worker = workers_.insert(
        worker, {variants, std::make_unique<WorkerProcess>(config_, target_.module, Copies::plain,
                                                           target_.fork_server.get())});
  }
  WorkerReply reply =
      worker->process->ask({verb, target_.declaration.name, c, {}, is_dispensable}, policy);
  output_ = worker->process->output();
  if (coverage != nullptr) coverage->add(worker->process->status().coverage);
  // If a worker died between calls, a thread that a call left running must have killed it.
  has_died_between_calls_ |= reply.verdict.was_fatal && !worker->process->status().is_in_kernel();
  if (ends_its_process(reply.verdict) || worker->process->needs_restart()) {
    retire(*worker->process);
    workers_.erase(worker);
  }
  return reply;
}

void RemoteRunner::retire(WorkerProcess& worker) {
  cpu_seconds_ += worker.stop();
  timing_ = timing_.with(worker.status());
}

double RemoteRunner::stop() {
  for (const Worker& worker : std::exchange(workers_, {})) retire(*worker.process);
  return cpu_seconds_;
}

Verdict RemoteRunner::run_case(const Case& c, RunOptions options) {
  if (options.in_fresh_process || !c.earlier.empty()) stop();
  if (is_large(c) && !target_.takes_large_cases())
    return {
        .outcome = Outcome::unsupported,
        .note =
            "large cases run only under ASan, and not on libraries, on a real GPU or under qemu"};
  Verdict verdict =
      ask(options.only_for_launch_limits ? WorkerRequest::Verb::run_for_launch_limits
          : options.skips_forked_run     ? WorkerRequest::Verb::run_case_unforked
                                         : WorkerRequest::Verb::run_case,
          c,
          {.timing = timing_,
           .uses_short_timeout = options.with_short_timeout,
           .allows_warm_up = !options.has_hung,
           .may_skip_case = options.with_short_timeout,
           .has_low_memory_limit = options.has_low_memory_limit,
           .waits_for_leftover_threads = target_.kind().traits().waits_for_threads &&
                                         (has_died_between_calls_ || !options.with_short_timeout),
           .is_large = is_stretched(c)},
          nullptr, options.is_dispensable)
          .verdict;
  // What the kernel allocated is never freed, and blocks that were left out may have left it
  // broken.
  if (is_stretched(c)) stop();
  // A kernel may rightly need memory in proportion to its tensors.
  if (is_stretched(c) && verdict.has_failed() && is_out_of_memory(verdict.failure))
    return {.outcome = Outcome::unsupported,
            .note = "a large case needs more than 4 GiB of memory"};
  return verdict;
}

std::vector<Tensor> RemoteRunner::outputs(const Case& c) {
  return ask(WorkerRequest::Verb::outputs, c, {timing_}).outputs;
}

std::optional<ExpectedBehavior> RemoteRunner::expect(const Case& c) {
  WorkerReply reply = ask(WorkerRequest::Verb::expect, c, {});
  return reply.verdict.has_failed() ? std::nullopt : std::optional(std::move(reply.expected));
}

Verdict RemoteRunner::cover(const Case& c, Coverage& coverage) {
  return ask(WorkerRequest::Verb::cover, c,
             {.timing = timing_, .uses_short_timeout = true, .may_skip_case = true}, &coverage)
      .verdict;
}

NativeCalls RemoteRunner::write_native(const Case& c) {
  return ask(WorkerRequest::Verb::write_native, c, {}).native;
}

}  // namespace shapefuzz
