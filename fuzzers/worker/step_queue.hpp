// Holds the steps of the size schedule that are waiting to be tried, the cheapest first.
//
// A simulated launch costs more than its case's work suggests, and by a factor that depends on the
// dim. In attention, each head takes a block of its own, while a few hundred keys fit in one tile.
// So the steps that raise one symbol have a queue and a price of their own.
#pragma once

#include <map>

#include "fuzzers/worker/size_schedule.hpp"

namespace shapefuzz {

struct PendingStep {
  const SizeStep* size_step;
  // Its work, unless it was moved forward or put off.
  int64_t place;
  int times_postponed = 0;
};

class StepQueue {
 public:
  bool empty() const { return queues_.empty(); }
  void add(const PendingStep& step);
  // Returns what the step is likely to be charged.
  double price_of(const SizeStep& size_step) const;
  // These two need a step in the queue.
  const PendingStep& front() const { return cheapest()->second.begin()->second; }
  PendingStep take();

  // Records what was charged for each unit of the step's work.
  void learn_price(const SizeStep& size_step, double price_of_work);
  // Multiplies the places of the step's remaining tries by `delay`.
  void put_off_tries_of(const SizeStep& size_step, int64_t delay);

 private:
  // Both maps are by SizeStep::raised. No queue is empty.
  using Queues = std::map<int, std::multimap<int64_t, PendingStep>>;

  Queues::const_iterator cheapest() const;
  double price_for(int raised) const;

  Queues queues_;
  std::map<int, double> prices_;
  double first_price_ = 1;
};

}  // namespace shapefuzz
