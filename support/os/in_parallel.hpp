// Runs a loop on several threads.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace shapefuzz {

inline int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Calls `work` with each index below `count`, on up to `threads` threads. If `work` throws, the
// exception is rethrown once all threads have ended.
template <class Work>
void in_parallel(std::size_t count, std::size_t threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> jobs(std::min(count, threads));
  for (std::future<void>& job : jobs) {
    job = std::async(std::launch::async, [&] {
      for (std::size_t index = 0; (index = next++) < count;) work(index);
    });
  }
  for (std::future<void>& job : jobs) job.get();
}

}  // namespace shapefuzz
