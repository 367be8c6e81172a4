// The limits that the library's documentation puts on values.
#pragma once

#include <shapefuzz/call.hpp>

namespace kernels::onednn {

// The developer guide's "API" page, under "Input validation notes", has the caller keep NaN out.
void decline_nan(shapefuzz::Call& call);

// Its "Data Types" page has every result pass through f32, which rounds integers past 2^24. With
// inputs of at most `bits` bits, the operator's results stay within that.
void decline_wide_integers(shapefuzz::Call& call, int bits);
inline constexpr int exact_bits = 24;

}  // namespace kernels::onednn
