// Draws memory layouts for the inputs that a signature marks `strided` or `unaligned`.
#pragma once

#include "core/case/choices.hpp"
#include "core/tensor/tensor.hpp"

namespace shapefuzz {

// Gives the tensor the strides of a sliced or transposed view, or leaves it dense. The strides are
// positive, and no two elements overlap.
void draw_strides(Choices& choose, Tensor& tensor);

// Draws a tensor's distance from an aligned address, in elements.
int64_t draw_offset(Choices& choose);

}  // namespace shapefuzz
