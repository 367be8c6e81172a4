// Counts the cases and elements that one target was given.
#pragma once

#include <cstdint>
#include <utility>

namespace shapefuzz {

using std::int64_t;

struct Tally {
  // The cases that were run and judged. The next three counts are subsets of these.
  int64_t cases = 0;
  int64_t empty = 0;  // Defined, with an input or output that has no elements.
  int64_t invalid = 0;
  int64_t unspecified = 0;
  // Output elements compared, and those that no bound could be given for.
  int64_t elements = 0;
  int64_t undecided_elements = 0;
  // The compared elements that show the kernel to be right: see Differences::evidence.
  int64_t evidence = 0;
  // The remaining counts are of cases that were not judged.
  int64_t unsupported = 0;  // The target declined.
  int64_t undecided = 0;    // No element had a bound.
  int64_t discarded = 0;    // Outside what the target promises, so never run.
  int64_t avoided = 0;      // In the region of a finding, so never run.

  Tally& operator+=(const Tally& other);
};

// Lists the counts with their names in findings.json, for code that treats them all alike.
inline constexpr std::pair<const char*, int64_t Tally::*> tally_counts[] = {
    {"cases", &Tally::cases},
    {"elements", &Tally::elements},
    {"evidence", &Tally::evidence},
    {"empty", &Tally::empty},
    {"invalid", &Tally::invalid},
    {"unspecified", &Tally::unspecified},
    {"undecided_elements", &Tally::undecided_elements},
    {"unsupported", &Tally::unsupported},
    {"undecided", &Tally::undecided},
    {"discarded", &Tally::discarded},
    {"avoided", &Tally::avoided}};

}  // namespace shapefuzz
