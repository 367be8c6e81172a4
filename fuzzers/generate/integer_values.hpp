// Values for tensors that are not floats: numbers, positions and masks. No range is empty.
#pragma once

#include "core/case/values.hpp"

namespace shapefuzz {

void draw_integers(Choices& choose, Tensor& tensor, Distribution distribution, IntegerRange allowed,
                   const Domain& domain);
void draw_positions(Choices& choose, Tensor& tensor, IntegerRange range, bool distinct);
// Each row of the tensor's last axis is an index into a tensor of shape `dims`, which is not empty.
void draw_tuples(Choices& choose, Tensor& tensor, const Shape& dims, bool may_be_negative,
                 bool distinct);
void draw_mask(Choices& choose, Tensor& tensor, IntegerRange allowed,
               std::optional<int64_t> true_count);

// One of `size` elements: often the first, or one in the tail that vector loops leave over.
int64_t draw_element(Choices& choose, int64_t size);

}  // namespace shapefuzz
