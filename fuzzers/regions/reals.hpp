// Picks readable thresholds for rules about real numbers. Features and clauses hold only integers,
// so a real number is stored in them by ordinal_of().
#pragma once

#include "support/base/ordinal.hpp"

namespace shapefuzz {

// Returns the fewest significant decimal digits that represent the number exactly when read back.
int significant_digits(double real);

// Returns a number with few digits between the two, preferring 0 and then their geometric mean. It
// may equal `inside`, but never `outside`.
double roundest_real_between(double outside, double inside);

}  // namespace shapefuzz
