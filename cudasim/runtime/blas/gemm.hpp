// Computes the general matrix products of cuBLAS, plainly: C = alpha * op(A) * op(B) + beta * C.
// Matrices are stored by columns. Sums are taken in double, and rounded once.
#pragma once

#include <library_types.h>

#include <cstdint>
#include <optional>

#include "cudasim/runtime/checks/report.hpp"

namespace shapefuzz::cudasim {

struct GemmMatrix {
  const void* first;
  cudaDataType type;
  std::int64_t leading;
  // The elements from one matrix of a batch to the next.
  std::int64_t stride = 0;
  bool is_transposed = false;
};

struct Gemm {
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  GemmMatrix a;
  GemmMatrix b;
  GemmMatrix c;
  std::int64_t batch = 1;
  // Whether each matrix's `first` is a list, on the device, of the batch's pointers.
  bool has_pointer_lists = false;

  // Returns why cuBLAS would refuse it, if it would.
  std::optional<Text> fault() const;
  // Runs as the work of a task.
  void run(double alpha, double beta) const;
};

// Reads one number of that type, on the host or, as part of a task, on the device.
double read_scalar(const void* pointer, cudaDataType type, bool is_on_device);

}  // namespace shapefuzz::cudasim
