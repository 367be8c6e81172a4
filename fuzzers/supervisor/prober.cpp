#include "fuzzers/supervisor/prober.hpp"

namespace shapefuzz {

WorkerProcess& Prober::worker() {
  if (!worker_) worker_.emplace(workshop_, target_.module, WorkerProcess::Copies::plain);
  return *worker_;
}

double Prober::stop() {
  if (worker_) {
    cpu_seconds_ += worker_->stop();
    pace_ = pace_.with(worker_->status());
    worker_.reset();
  }
  return cpu_seconds_;
}

Verdict Prober::examine(const Case& c, Manner manner) {
  if (manner.in_fresh_process || !c.earlier.empty()) stop();
  const WorkerRequest request{manner.only_for_launch_limits ? WorkerRequest::Verb::examine_launches
                                                            : WorkerRequest::Verb::examine,
                              target_.declaration.name, c};
  Verdict verdict =
      worker()
          .ask(request, {pace_, manner.with_short_patience, manner.with_short_patience})
          .verdict;
  output_ = worker_->output();
  // A stray write that did not end the process may have damaged it.
  if (verdict.was_fatal || (verdict.has_failed() && verdict.failure.kind == FailureKind::memory))
    stop();
  return verdict;
}

std::vector<Tensor> Prober::outputs(const Case& c) {
  WorkerReply reply =
      worker().ask({WorkerRequest::Verb::outputs, target_.declaration.name, c}, {pace_});
  if (reply.verdict.was_fatal) stop();
  return std::move(reply.outputs);
}

std::optional<Expectation> Prober::expect(const Case& c) {
  WorkerReply reply = worker().ask({WorkerRequest::Verb::expect, target_.declaration.name, c});
  if (reply.verdict.was_fatal) stop();
  return reply.verdict.has_failed() ? std::nullopt : std::optional(std::move(reply.expected));
}

}  // namespace shapefuzz
