// Widens the bounds for an operator that a user defines. Nothing says in which order its kernel
// multiplies and sums, so the kernel may regroup: it may compute (a + b) * s where the reference
// has a * s + b * s. docs/own-operators.md lists these rules.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/case/case.hpp"
#include "core/signature/signature.hpp"

namespace shapefuzz {

// Each `dtype` below is the narrowest float type among the case's tensors, or the one that
// `call.compute_in` names.

// Returns the arithmetic for a user's reference on this case.
Arithmetic regrouping_arithmetic(const Case& c, DType dtype, const Declarations& declared);

// Returns the size above which an input is undecided, since one order of multiplying may overflow
// where another does not. A product of four inputs of this size is still finite.
inline double largest_safe_input(DType dtype) { return dtype == DType::f64 ? 0x1p250 : 0x1p30; }

// Whether an element of one input may be a factor of several terms, as a row's scale is. This is
// assumed whenever the inputs differ in their numbers of elements.
bool may_share_factors(const Case& c);

// Whether regrouping may change the value of an empty sum. Scaling each term gives 0, but scaling
// the sum may give 0 times infinity, or 0 / 0. This is assumed if one input is empty, and another
// holds a float that is huge, tiny, zero or NaN.
bool may_scale_an_empty_sum(const Case& c, DType dtype);

// The extra roundings allowed in each float output once the reference has clamped or compared an
// inexact number. Where a reference that interpolates clamps a coordinate, a kernel may instead
// blend an edge with itself, by rounded weights. That costs four roundings for each of four axes.
inline constexpr double roundings_of_a_choice = 16;

}  // namespace shapefuzz
