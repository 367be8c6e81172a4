// The pairs that the built modules declare.
#pragma once

#include <compare>

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

// Of a case's tensors, leaving out parameters.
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
  // As it is stated: "a[1, 9] b[9, 1]".
  std::string smallest;
  Target right;
  Target faulty;
};

Size size_of_shapes(const std::string& shapes);
// In the form in which a pair states its smallest input.
std::string shapes_of(const Contract& contract, const Case& c);

// Those whose name or cause matches one of the globs, or all if there is none. `folder` holds the
// modules and their list.
std::vector<Pair> load_pairs(const WorkerConfig& config, const Path& folder,
                             const std::string& device, const std::vector<std::string>& globs);

}  // namespace shapefuzz::bench
