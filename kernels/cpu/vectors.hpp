// The inner loops of the CPU kernels, in the best instruction set that this CPU has.
#pragma once

#include <cstdint>

namespace kernels {

// A row that is dense, or one element repeated.
template <class T>
struct Operand {
  const T* data;
  bool is_repeated = false;
};

template <class T>
struct VectorLoops {
  // `sum` may be one of the operands.
  void (*add)(Operand<T> a, Operand<T> b, T* sum, std::int64_t count);
  T (*sum)(const T* row, std::int64_t count);

  // The rest exist for floating-point types only. `y` may be `x`.
  void (*softmax)(const T* x, T* y, std::int64_t count);
  void (*multiply)(const T* a, const T* b, T* product, std::int64_t rows, std::int64_t depth,
                   std::int64_t cols);
};

// For float, double, uint32_t and uint64_t.
template <class T>
const VectorLoops<T>& vector_loops();

}  // namespace kernels
