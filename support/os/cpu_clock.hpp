#pragma once

#include <ctime>

namespace shapefuzz {

// 0 if the clock's process has gone.
inline double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace shapefuzz
