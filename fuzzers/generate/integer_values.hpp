// Values for tensors that are not floats: numbers and masks. No range is empty.
#pragma once

#include "fuzzers/generate/values.hpp"

namespace shapefuzz {

void draw_integers(Choices& choose, Tensor& tensor, Distribution distribution, IntegerRange allowed,
                   const Domain& domain);
void draw_mask(Choices& choose, Tensor& tensor, IntegerRange allowed);

// One of `size` elements: often the first, or one in the tail that vector loops leave over.
int64_t draw_element(Choices& choose, int64_t size);

}  // namespace shapefuzz
