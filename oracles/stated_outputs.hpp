// Holds the outputs that a case file states against the oracle's.
#pragma once

#include "core/finding.hpp"
#include "oracles/operator.hpp"

namespace shapefuzz {

struct OutputCheck {
  bool is_judged = false;
  std::optional<Failure> failure;
  // What was checked, or why nothing was.
  std::string note;
};

OutputCheck check_stated_outputs(const Operator& op, const Case& c);

}  // namespace shapefuzz
