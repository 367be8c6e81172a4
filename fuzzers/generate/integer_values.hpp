// Fills integer and bool tensors. The range `allowed` must not be empty.
#pragma once

#include "fuzzers/generate/values.hpp"

namespace shapefuzz {

// Fills an allocated integer tensor, and overwrites up to two elements with extreme values. The
// result usually follows the hints in `domain`.
void draw_integers(Choices& choose, Tensor& tensor, Distribution distribution, IntegerRange allowed,
                   const Domain& domain);
// Fills an allocated bool tensor, either element by element or with a pattern from masks.hpp.
void draw_mask(Choices& choose, Tensor& tensor, IntegerRange allowed);

// Draws the position of one of `size` elements. It is often the first, the last, or one in the tail
// that a vector loop leaves over. Returns 0 if there are no elements.
int64_t draw_element(Choices& choose, int64_t size);

}  // namespace shapefuzz
