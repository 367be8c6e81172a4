// What a user's kernel is allowed beyond a built-in operator's. Nothing says in which order it
// multiplies and sums, so it may group its arithmetic in another way than its reference does.
// docs/own-operators.md lists these rules.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/case/case.hpp"
#include "core/signature/signature.hpp"

namespace shapefuzz {

// Each `dtype` below is the narrowest float type among the case's tensors.

// Returns the arithmetic for a user's reference on this case.
Arithmetic regrouping_arithmetic(const Case& c, DType dtype, const Declarations& declared);

// Returns the size above which an input is undecided, since one order of multiplying may overflow
// where another does not. A product of four such inputs is still finite.
inline double largest_safe_input(DType dtype) { return dtype == DType::f64 ? 0x1p250 : 0x1p30; }

// Whether an element of one input may be a factor of several terms, as a scale is.
bool may_share_factors(const Case& c);

// Whether the order decides the value of an empty sum. It is 0 if each term is scaled. If the sum
// is scaled instead, it may be 0 times infinity, or 0 / 0.
bool may_scale_an_empty_sum(const Case& c, DType dtype);

// Where a reference clamps a coordinate, a kernel may keep weights that add up to 1 only once they
// are rounded. That costs four roundings for each axis, and this allows for four axes.
inline constexpr double roundings_of_a_choice = 16;

}  // namespace shapefuzz
