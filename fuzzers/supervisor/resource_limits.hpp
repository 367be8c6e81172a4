// Limits the memory, threads and processes that a worker may use. docs/findings.md states the
// limits.
#pragma once

#include <thread>

#include "core/finding/finding.hpp"
#include "support/os/process_tree.hpp"

namespace shapefuzz {

// A worker that holds more than this between calls is replaced.
inline constexpr int64_t restart_bytes = int64_t{2} << 30;
// A call that goes over one of these fails. The failures' messages below state the same numbers.
inline constexpr int64_t max_resident_bytes = int64_t{4} << 30;
inline constexpr int64_t max_tasks_in_call = 2048;

// Whether earlier calls have left so much behind that the worker should be replaced. This is not a
// failure, since a legitimate cache grows too.
inline bool should_restart(const Footprint& footprint) {
  // The limit grows with the cores, since thread pools do.
  static const int64_t max_tasks = 128 + 8 * int64_t{std::thread::hardware_concurrency()};
  return footprint.resident_bytes > restart_bytes || footprint.tasks > max_tasks;
}

inline Failure out_of_memory() {
  return {.message = "used more than 4 GiB of memory", .crash_type = CrashType::out_of_memory};
}

inline bool is_out_of_memory(const Failure& failure) {
  return failure.crash_type == CrashType::out_of_memory;
}
// Whether the failure is that the worker went over one of these limits.
inline bool is_over_resource_limit(const Failure& failure) {
  return is_out_of_memory(failure) || failure.crash_type == CrashType::too_many_tasks;
}

// In a target that is known to run out of memory, a call that gains this much is assumed to be
// doing so again. Waiting for it to reach the real limit would take seconds.
inline constexpr int64_t suspect_growth_in_bytes = int64_t{128} << 20;

// Returns a failure if the worker is over a limit. The engine holds several copies of the case that
// it was given, so the memory limit grows with that case's size.
inline std::optional<Failure> find_exceeded_limit(const Footprint& footprint,
                                                  int64_t elements_given) {
  constexpr int64_t bytes_per_element = 64;
  if (footprint.resident_bytes > max_resident_bytes + bytes_per_element * elements_given)
    return out_of_memory();
  if (footprint.tasks > max_tasks_in_call)
    return Failure{.message = "had more than 2048 threads and processes at once",
                   .crash_type = CrashType::too_many_tasks};
  return std::nullopt;
}

}  // namespace shapefuzz
