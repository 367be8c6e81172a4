// Draws masks like those in real models, such as causal, padded and sliding-window masks. They have
// long runs of hidden elements. An element that is not hidden is called live.
#pragma once

#include <optional>

#include "core/case/choices.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// Decides how a mask is drawn. Returns one of `percents`, the chance for each element
// independently, or nothing if the mask is to have a pattern from draw_live().
std::optional<int> draw_mask_percent(Choices& choose, std::initializer_list<int> percents);

// Returns 1 for each live element and 0 for each hidden one, in row-major order. Every line along
// `axis` has at least one live element. A negative axis counts from the end.
Buffer<std::uint8_t> draw_live(Random& random, const Shape& shape, int axis = -1);

}  // namespace shapefuzz
