// How much of the machine a worker may take. docs/findings.md states these limits.
#pragma once

#include <thread>

#include "core/finding/finding.hpp"
#include "support/os/process_tree.hpp"

namespace shapefuzz {

// Whether calls have left so much behind that the worker had better be replaced. That accuses
// nobody: a cache grows too.
inline bool should_restart(const Footprint& footprint) {
  static const int64_t max_tasks = 128 + 8 * int64_t{std::thread::hardware_concurrency()};
  return footprint.resident_bytes > int64_t{2} << 30 || footprint.tasks > max_tasks;
}

inline Failure out_of_memory() {
  return {.message = "used more than 4 GiB of memory", .crash_type = CrashType::out_of_memory};
}

inline bool is_out_of_memory(const Failure& failure) {
  return failure.crash_type == CrashType::out_of_memory;
}
inline bool is_excess(const Failure& failure) {
  return is_out_of_memory(failure) || failure.crash_type == CrashType::too_many_tasks;
}

// What a call may gain in a target that is known to run out of memory. To fill the whole limit
// takes seconds.
inline constexpr int64_t suspect_growth_in_bytes = int64_t{128} << 20;

// The harness holds several copies of a given case, and those are allowed for.
inline std::optional<Failure> excess_in(const Footprint& footprint, int64_t elements_given) {
  if (footprint.resident_bytes > (int64_t{4} << 30) + 64 * elements_given) return out_of_memory();
  if (footprint.tasks > 2048)
    return Failure{.message = "had more than 2048 threads and processes at once",
                   .crash_type = CrashType::too_many_tasks};
  return std::nullopt;
}

}  // namespace shapefuzz
