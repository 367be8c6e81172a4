// Masks as models make them: long runs that are hidden, around the elements that stay live.
#pragma once

#include <optional>

#include "core/case/choices.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// One of `percents`, for a mask whose elements are drawn one by one. Nothing if it is to have the
// shape of a model's, from `draw_live`.
std::optional<int> draw_mask_percent(Choices& choose, std::initializer_list<int> percents);

// 1 for each live element, in row-major order. Every line along `axis` has one at least. A negative
// axis counts from the end.
Buffer<std::uint8_t> draw_live(Random& random, const Shape& shape, int axis = -1);

}  // namespace shapefuzz
