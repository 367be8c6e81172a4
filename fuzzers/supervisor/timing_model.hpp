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
    const double seconds_per_work =
        work > 0 ? seconds / static_cast<double>(work) : default_seconds_per_work;
    const double start_up = !is_first_call           ? 0
                            : first_call_seconds > 0 ? warm_up_margin * first_call_seconds
                                                     : default_start_up_seconds;
    return std::max(min_suspect_seconds, suspect_factor * seconds_per_work *
                                             static_cast<double>(call_work + work_per_call)) +
           start_up;
  }

  // A call is suspected after this many times its predicted time, but never sooner than the
  // minimum, since a short call's time is mostly noise. docs/findings.md states these and
  // `hang_factor`.
  static constexpr double suspect_factor = 100;
  static constexpr double min_suspect_seconds = 0.25;
  static constexpr double hang_factor = 10;
  // The rate that is assumed until a case has passed. It is slower than any kernel we have
  // measured.
  static constexpr double default_seconds_per_work = 1e-7;
  // The extra time for a process's first call, until one has been timed.
  static constexpr double default_start_up_seconds = 0.5;
  // A measured first call or warm-up may take longer next time, so this multiple of it is allowed.
  static constexpr double warm_up_margin = 2;
  // What a call may spend once on compiling or tuning. Each real hang costs this much to find.
  static constexpr double max_warm_up_seconds = 20;
};

}  // namespace shapefuzz
