// Widens a case's bounds by the error that a kernel's author has declared, as in
// `with error(ulp=64)`.
#pragma once

#include "core/signature/signature.hpp"
#include "oracles/framework/expected.hpp"

namespace shapefuzz {

// Returns the case with each float input filled with its largest magnitude. In a Winograd or FFT
// kernel, any input may reach any output of its tile. So the outputs of this case are the sizes
// that `norm` is relative to.
Case at_full_magnitude(Case c);

// `at_full` is the answer for at_full_magnitude(c), which is needed only if the error has a `norm`.
void allow_stated_error(Expected& expected, const StatedError& error, const Case& c,
                        const Expected& at_full);

}  // namespace shapefuzz
