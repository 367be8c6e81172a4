// The right kernels on which every tool's speed is measured.
#pragma once

#include <cstdint>

void add(const float* a, const float* b, float* y, int64_t n);
void softmax(const float* x, float* y, int64_t rows, int64_t cols);
void matmul(const float* a, const float* b, float* y, int64_t m, int64_t k, int64_t n);
void gather(const float* table, const int64_t* ids, float* y, int64_t n, int64_t d, int64_t k);
