// Measures wall time and CPU time.
#pragma once

#include <chrono>
#include <ctime>

namespace shapefuzz {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

// Reads a clock in seconds. Returns 0 for the CPU clock of a process that no longer exists.
inline double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace shapefuzz
