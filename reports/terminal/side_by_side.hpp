// What the oracle and several targets give for one case, a row for each.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

struct ComparisonRow {
  std::string name;
  // "pass", a kind of finding, or why there is no answer.
  std::string verdict;
  // None if it gave none that could be read.
  std::vector<Tensor> outputs;
};

// The first row is the oracle's. Of a long output it shows the elements that differ from that.
std::string side_by_side(const std::vector<ComparisonRow>& rows,
                         const std::vector<std::string>& output_names);

}  // namespace shapefuzz
