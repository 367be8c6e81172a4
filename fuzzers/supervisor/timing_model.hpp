// Predicts how long a target's calls take, in order to decide when one has hung.
#pragma once

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

struct TimingModel {
  // The total time and work of the cases that have passed.
  double seconds = 0;
  int64_t work = 0;
  // A process's first call may compile or load things.
  double first_call_seconds = 0;
  // The longest time of any call that was overdue, but was quick when it was repeated.
  double warm_up_seconds = 0;

  // Returns this model with a worker's measurements added.
  TimingModel with(const WorkerStatus& status) const {
    return {seconds + status.passing_seconds, work + status.passing_work,
            std::max<double>(first_call_seconds, status.first_call_seconds),
            std::max<double>(warm_up_seconds, status.warm_up_seconds)};
  }

  // Returns the seconds after which a call is suspected of hanging. It is overdue after
  // `hang_factor` times as long.
  double suspect_after(int64_t call_work, bool is_first_call) const {
    // Until a case has passed, a rate slower than that of any kernel that we have measured.
    const double seconds_per_work = work > 0 ? seconds / static_cast<double>(work) : 1e-7;
    const double start_up = !is_first_call           ? 0
                            : first_call_seconds > 0 ? 2 * first_call_seconds
                                                     : 0.5;
    return std::max(0.25, 100 * seconds_per_work * static_cast<double>(call_work + work_per_call)) +
           start_up;
  }

  static constexpr double hang_factor = 10;
  // What a call may spend once on compiling or tuning. Each real hang costs this much to find.
  static constexpr double longest_warm_up = 20;
};

}  // namespace shapefuzz
