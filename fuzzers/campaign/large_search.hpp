// Runs a target's large cases. There are only a few, so they are all run, however long that takes.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

struct LargeResults {
  bool has_checked_any = false;
  // What could not be checked, such as "a tensor has 2^32 elements", each with the reason.
  std::vector<std::string> unreached;
};

// Is told of each case that was run. It returns whether the case checked the kernel.
using OnLargeCase = std::function<bool(Case, Verdict)>;

LargeResults search_large_cases(RemoteRunner& runner, std::uint64_t seed,
                                const OnLargeCase& on_case);

// Tries the largest of the typical sizes that the search could not afford, as stretched cases.
// `is_checked` takes a size's place among them.
void search_typical_sizes(RemoteRunner& runner, std::uint64_t seed,
                          const std::function<bool(std::size_t)>& is_checked,
                          const OnLargeCase& on_case);

}  // namespace shapefuzz
