// When two failures of one target are taken to be the same.
#pragma once

#include "core/finding.hpp"

namespace shapefuzz {

// They have the same faulting function and expression, which survives edits that move lines; or
// they have no site, and are of a kind. Numbers in messages are ignored.
bool is_same_failure(const Failure& a, const Failure& b);

// Whether both are about values, and `a` is of the graver kind: wrong-value beside precision, say.
inline bool is_graver(const Failure& a, const Failure& b) {
  return is_about_values(a.kind) && is_about_values(b.kind) && a.kind < b.kind;
}

// Whether a failure names its cause. A wrong value does not: only its region tells it from another.
bool names_its_cause(const Failure& failure);

}  // namespace shapefuzz
