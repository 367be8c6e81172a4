// Copies between a dense tensor and one of the same shape with any strides.
#pragma once

#include <cstddef>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

void copy_to_dense(std::byte* dense, const std::byte* strided, const TensorType& type,
                   const Strides& strides);
void copy_from_dense(std::byte* strided, const std::byte* dense, const TensorType& type,
                     const Strides& strides);

}  // namespace shapefuzz
