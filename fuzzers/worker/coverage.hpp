// What a case reached. libFuzzer reads the same counters, but keeps what it learns to itself.
#pragma once

#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/protocol/worker_status.hpp"

namespace shapefuzz {

// A prebuilt library has none, so kinds of case and outcome stand in for them.
std::span<std::uint8_t> counters();
// After a case.
void note_coverage(const Case& c, const Verdict& verdict, Coverage& coverage);
// Before a case.
void clear_counters();

}  // namespace shapefuzz
