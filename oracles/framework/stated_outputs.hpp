// Checks the outputs that a case file holds, such as one of ONNX's test cases, against the
// oracle's.
#pragma once

#include "core/finding/finding.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

struct OutputCheck {
  bool is_judged = false;
  std::optional<Failure> failure;
  // What was checked, or why nothing was.
  std::string note;
};

// Some of ONNX's test cases were typed in from a printout, which has four decimals.
enum class Digits : std::uint8_t { all, maybe_four_decimals };

// Compares `c.outputs` with the right outputs. An invalid case that has outputs fails. Nothing is
// judged if the case is unspecified, has no outputs, or has only undecided elements.
OutputCheck check_stated_outputs(const Operator& op, const Case& c, Digits digits = Digits::all);

}  // namespace shapefuzz
