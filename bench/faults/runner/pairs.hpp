// Loads the benchmark's pairs from the built modules. A pair is one kernel in a right and a faulty
// form, with the cause of the fault and the smallest input that shows it.
#pragma once

#include <compare>

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

// The total size of a case's tensors, without those that are parameters. Sizes compare by elements
// first, and then by the sum of all ranks and dims.
struct Size {
  int64_t elements = 0;
  int64_t ranks_and_dims = 0;

  void add(const Shape& shape);
  auto operator<=>(const Size&) const = default;
};

struct Pair {
  std::string name;
  std::string cause;
  bool is_numerical = false;
  // The shapes of the smallest failing input as the pair declares them, such as "a[1, 9] b[9, 1]".
  std::string smallest;
  Target right;
  Target faulty;
};

Size size_of_shapes(const std::string& shapes);
// Writes a case's shapes in the format of Pair::smallest.
std::string shapes_of(const Contract& contract, const Case& c);

// Returns the device's pairs whose name or cause matches a glob, or all of them if there are no
// globs. `folder` holds the modules and modules.txt, which lists them.
std::vector<Pair> load_pairs(const WorkerConfig& config, const Path& folder,
                             const std::string& device, const std::vector<std::string>& globs);

}  // namespace shapefuzz::bench
