// A kernel as the other tools see it: a function of plain pointers, found by its name. It is one of
// ../kernels.hpp, or a form of one of the fault benchmark's pairs.
#pragma once

#include <cstdint>

// Dims are (n) for an elementwise operator, (rows, cols) for a softmax, (m, k, n) for a product and
// (n, d, k) for a gather.
struct Operands {
  const int64_t* dims;
  const float* a;
  const void* b;
  float* y;
  int64_t y_elements;
};

// These are C functions for Python's sake.
extern "C" {
// Returns the kernel's signature, or ends the program if there is no such kernel.
const char* choose_subject(const char* name);
void run_subject(const Operands* operands);
}
