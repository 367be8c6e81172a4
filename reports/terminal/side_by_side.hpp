// What the oracle and several targets give for one case, a row for each.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

struct Reply {
  std::string speaker;
  // "pass", a kind of finding, or why there is no answer.
  std::string verdict;
  // None if it gave none that could be read.
  std::vector<Tensor> outputs;
};

// The first reply is the oracle's. Of a long output it shows the elements that differ from that.
std::string side_by_side(const std::vector<Reply>& replies,
                         const std::vector<std::string>& output_names);

}  // namespace shapefuzz
