#include "fuzzers/worker/step_queue.hpp"

#include <algorithm>
#include <vector>

#include "support/base/error.hpp"

namespace shapefuzz {

void StepQueue::add(const PendingStep& step) {
  queues_[step.size_step->raised].emplace(step.place, step);
}

double StepQueue::price_for(int raised) const {
  const auto found = prices_.find(raised);
  return found == prices_.end() ? first_price_ : found->second;
}

StepQueue::Queues::const_iterator StepQueue::cheapest() const {
  SHAPEFUZZ_ASSERT(!empty());
  return std::ranges::min_element(queues_, {}, [&](const auto& queue) {
    return static_cast<double>(queue.second.begin()->first) * price_for(queue.first);
  });
}

double StepQueue::price_of(const SizeStep& size_step) const {
  return static_cast<double>(size_step.cost.work) * price_for(size_step.raised);
}

PendingStep StepQueue::take() {
  const auto queue = queues_.find(cheapest()->first);
  const PendingStep step = queue->second.extract(queue->second.begin()).mapped();
  if (queue->second.empty()) queues_.erase(queue);
  return step;
}

void StepQueue::learn_price(const SizeStep& size_step, double price_of_work) {
  if (prices_.empty()) first_price_ = price_of_work;
  prices_[size_step.raised] = price_of_work;
}

void StepQueue::put_off_tries_of(const SizeStep& size_step, int64_t delay) {
  const auto queue = queues_.find(size_step.raised);
  if (queue == queues_.end()) return;
  std::vector<PendingStep> tries;
  std::erase_if(queue->second, [&](const auto& entry) {
    if (entry.second.size_step == &size_step) tries.push_back(entry.second);
    return entry.second.size_step == &size_step;
  });
  for (const PendingStep& step : tries) add({&size_step, step.place * delay, step.times_postponed});
}

}  // namespace shapefuzz
