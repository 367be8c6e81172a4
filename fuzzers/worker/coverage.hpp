// Records the edges that a case reached. libFuzzer reads the same counters, but has no interface
// for asking what it has seen.
#pragma once

#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

// Has the search follow counters that another process increments.
void add_counters(std::span<std::uint8_t> counters);

// Returns a copy of the edge counters. A prebuilt library has none, so it gets counters that stand
// for kinds of case and outcome.
Buffer<std::uint8_t> saved_counters();
// No kernel may have run since they were saved.
void restore_counters(std::span<const std::uint8_t> saved);
// Adds the counters of the case that has just run to `coverage`.
void note_coverage(const Case& c, const Verdict& verdict, Coverage& coverage);
// Resets the counters. Call it before each case.
void clear_counters();

}  // namespace shapefuzz
