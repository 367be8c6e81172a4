#include "fuzzers/regions/reals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace shapefuzz {
namespace {

// This many digits identify any double.
constexpr int max_digits = 17;

double to_digits(double real, int digits) {
  return std::strtod(fmt::format("{:.{}e}", real, digits - 1).c_str(), nullptr);
}

}  // namespace

int significant_digits(double real) {
  int digits = 1;
  while (digits < max_digits && to_digits(real, digits) != real) ++digits;
  return digits;
}

double roundest_real_between(double outside, double inside) {
  const auto fits = [&](double real) {
    return real != outside && real >= std::min(outside, inside) &&
           real <= std::max(outside, inside);
  };
  if (fits(0)) return 0;
  const double mean = std::sqrt(std::fabs(outside)) * std::sqrt(std::fabs(inside));
  const double middle = std::isnormal(mean) ? std::copysign(mean, inside) : inside;
  for (int digits = 1; digits < max_digits; ++digits) {
    for (const double near : {middle, inside}) {
      if (const double rounded = to_digits(near, digits); fits(rounded)) return rounded;
    }
  }
  return inside;
}

}  // namespace shapefuzz
