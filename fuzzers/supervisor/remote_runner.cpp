#include "fuzzers/supervisor/remote_runner.hpp"

#include "oracles/contract/variants.hpp"

namespace shapefuzz {

WorkerReply Prober::ask(WorkerRequest::Verb verb, const Case& c, const Patience& patience,
                        Coverage* coverage) {
  const Variants settled = process_variants(*target_.contract, c);
  auto worker = std::ranges::find(workers_, settled, &Worker::variants);
  if (worker == workers_.end()) {
    worker = workers_.insert(
        worker, {settled, std::make_unique<WorkerProcess>(workshop_, target_.module, Copies::plain,
                                                          target_.fork_server.get())});
  }
  WorkerReply reply = worker->process->ask({verb, target_.declaration.name, c}, patience);
  output_ = worker->process->output();
  if (coverage != nullptr) coverage->add(worker->process->status().coverage);
  // Only a thread that was left running kills a worker between calls.
  has_deadly_stragglers_ |= reply.verdict.was_fatal && !worker->process->status().is_in_kernel();
  if (ends_its_process(reply.verdict) || worker->process->is_worn()) {
    retire(*worker->process);
    workers_.erase(worker);
  }
  return reply;
}

void Prober::retire(WorkerProcess& worker) {
  cpu_seconds_ += worker.stop();
  pace_ = pace_.with(worker.status());
}

double Prober::stop() {
  for (const Worker& worker : std::exchange(workers_, {})) retire(*worker.process);
  return cpu_seconds_;
}

Verdict Prober::examine(const Case& c, Manner manner) {
  if (manner.in_fresh_process || !c.earlier.empty()) stop();
  return ask(manner.only_for_launch_limits ? WorkerRequest::Verb::examine_launches
             : manner.skips_forked_run     ? WorkerRequest::Verb::examine_unforked
                                           : WorkerRequest::Verb::examine,
             c,
             {.pace = pace_,
              .is_short = manner.with_short_patience,
              .allows_warm_up = !manner.has_hung,
              .may_skip_case = manner.with_short_patience,
              .is_frugal = manner.is_frugal,
              .waits_for_stragglers = !target_.module.is_adapter &&
                                      (has_deadly_stragglers_ || !manner.with_short_patience)})
      .verdict;
}

std::vector<Tensor> Prober::outputs(const Case& c) {
  return ask(WorkerRequest::Verb::outputs, c, {pace_}).outputs;
}

std::optional<Expectation> Prober::expect(const Case& c) {
  WorkerReply reply = ask(WorkerRequest::Verb::expect, c, {});
  return reply.verdict.has_failed() ? std::nullopt : std::optional(std::move(reply.expected));
}

Verdict Prober::cover(const Case& c, Coverage& coverage) {
  return ask(WorkerRequest::Verb::cover, c,
             {.pace = pace_, .is_short = true, .may_skip_case = true}, &coverage)
      .verdict;
}

NativeCalls Prober::write_native(const Case& c) {
  return ask(WorkerRequest::Verb::write_native, c, {}).native;
}

}  // namespace shapefuzz
