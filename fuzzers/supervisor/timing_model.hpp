// How long a target's calls take, and so when one has hung.
#pragma once

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

struct TimingModel {
  double seconds = 0;
  int64_t work = 0;
  // A process's first call may compile or load things.
  double first_call_seconds = 0;
  // The longest that any call has taken and then been quick when it was made again.
  double warm_up_seconds = 0;

  // With what a worker has measured so far.
  TimingModel with(const WorkerStatus& status) const {
    return {seconds + status.passing_seconds, work + status.passing_work,
            std::max<double>(first_call_seconds, status.first_call_seconds),
            std::max<double>(warm_up_seconds, status.warm_up_seconds)};
  }

  // A call is suspect after this long, and has hung after `hang_factor` times as long.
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
