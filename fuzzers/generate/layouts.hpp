// Layouts for tensors that a signature allows to be strided or unaligned.
#pragma once

#include "core/case/choices.hpp"
#include "core/tensor/tensor.hpp"

namespace shapefuzz {

// Positive strides with no overlap: the views that slicing and transposing give.
void draw_strides(Choices& choose, Tensor& tensor);

int64_t draw_offset(Choices& choose);

}  // namespace shapefuzz
