#pragma once

__attribute__((visibility("default"))) void add(const float* a, const float* b, float* y, long n);
