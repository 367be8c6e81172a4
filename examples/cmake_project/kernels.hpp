#pragma once

#include <cstdint>

void softmax(const float* x, float* y, std::int64_t rows, std::int64_t cols);

// Takes device pointers.
void row_sums(const float* x, float* y, std::int64_t rows, std::int64_t cols);
