// Real numbers in rules, whose traits and thresholds are all integers.
#pragma once

#include <cstdint>

namespace shapefuzz {

// Integers that are in the order of the numbers they stand for. NaN has none.
std::int64_t ordinal_of(double real);
double real_at(std::int64_t ordinal);

int significant_digits(double real);

// A number of few digits, near the middle, from `inside` up to but not including `outside`.
double roundest_real_between(double outside, double inside);

}  // namespace shapefuzz
