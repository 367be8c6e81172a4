// Formats a table of what the oracle and several targets give for one case, with a row for each.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

struct ComparisonRow {
  std::string name;
  // "pass", a kind of finding, or why there is no answer.
  std::string verdict;
  // This is empty if no output could be read.
  std::vector<Tensor> outputs;
};

// Returns the table. The first row must be the oracle's. For a long output, the table shows the
// elements that differ most from the oracle's.
std::string side_by_side(const std::vector<ComparisonRow>& rows,
                         const std::vector<std::string>& output_names);

}  // namespace shapefuzz
