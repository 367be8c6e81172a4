// Real numbers in rules, whose features and thresholds are all integers.
#pragma once

#include "support/base/ordinal.hpp"

namespace shapefuzz {

int significant_digits(double real);

// A number of few digits, near the middle, from `inside` up to but not including `outside`.
double roundest_real_between(double outside, double inside);

}  // namespace shapefuzz
