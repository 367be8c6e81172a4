// The kinds of input that a target's signature allows, and that a run ought to have reached.
#pragma once

#include "fuzzers/regions/traits.hpp"

namespace shapefuzz {

class Edges {
 public:
  explicit Edges(const Contract& contract);

  // Sets the bit of each edge that the case is on.
  void mark(const Case& c, std::uint64_t& reached) const;
  std::vector<std::string> missing_from(std::uint64_t reached) const;

 private:
  struct Edge {
    Clause clause;
    std::function<int64_t(const Case&)> read;
  };

  void add(const std::string& trait, Clause::Test test, int64_t value);
  void add_sizes(const std::string& trait, IntegerRange range, int64_t step);

  std::vector<Trait> traits_;
  std::vector<Edge> edges_;
};

}  // namespace shapefuzz
