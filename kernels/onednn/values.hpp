// Declines cases whose values are outside what oneDNN's documentation allows.
#pragma once

#include <shapefuzz/call.hpp>

namespace kernels::onednn {

// Declines a case with a NaN. The developer guide's "API" page, under "Input validation notes",
// makes it the caller's job to keep NaN out.
void decline_nan(shapefuzz::Call& call);

// Declines a case with an i32 input beyond 2^bits. According to the guide's "Data Types" page,
// every result passes through f32, which rounds integers past 2^exact_bits. Choose `bits` so that
// the operator's results stay within that.
void decline_wide_integers(shapefuzz::Call& call, int bits);
inline constexpr int exact_bits = 24;

}  // namespace kernels::onednn
