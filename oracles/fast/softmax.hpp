// Softmax or its logarithm along one axis of a float tensor.
#pragma once

#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {

enum class Share : std::uint8_t { plain, logarithm };

Expected softmax_lines(const Tensor& tensor, int axis, Share share);

}  // namespace shapefuzz
