// Draws memory layouts for the tensors that a signature gives a view, such as `row_strided`.
#pragma once

#include "core/case/choices.hpp"
#include "core/signature/view.hpp"

namespace shapefuzz {

// Draws one of the layouts that the view allows. A plain view takes no choices.
Layout draw_layout(Choices& choose, const View& view, const TensorType& type);

// Returns an allowed layout for a tensor that has been resized. It keeps the old order of axes in
// memory, and has the least gap wherever there was one.
Layout resized_layout(const View& view, const Tensor& old, const TensorType& type);

// Returns an allowed layout with a gap wherever the view permits one.
Layout layout_with_gaps(const View& view, const TensorType& type, int64_t offset);

}  // namespace shapefuzz
