// Softmax and its relatives.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// The fault: the running sum is not rescaled when a later block raises the maximum.
FAULT_PAIR(softmax_online_rescale, vector_tail, structural, "x[1, 17]",
           "Softmax(x: f32[rows, cols] finite) -> y") {
  constexpr int64_t block = 16;
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    float top = -INFINITY;
    float sum = 0;
    for (int64_t start = 0; start < cols; start += block) {
      const int64_t end = smaller(start + block, cols);
      float raised = top;
      for (int64_t col = start; col < end; ++col) raised = maximum(raised, x[col]);
      // The faulty form's loop over a partial block was copied without this line.
      if (!is_faulty || end - start == block) sum *= std::exp(top - raised);
      top = raised;
      for (int64_t col = start; col < end; ++col) sum += std::exp(x[col] - top);
    }
    const float inverse = 1 / sum;
    for (int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - top) * inverse;
  }
}

// The fault: the maximum starts from 0, so a row far below zero underflows.
FAULT_PAIR(softmax_maximum_from_zero, precision, numerical, "x[1, 1]",
           "Softmax(x: f32[rows, cols]) -> y") {
  constexpr float log2_e = 1.44269504F;
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    float top = is_faulty ? 0 : -INFINITY;
    for (int64_t col = 0; col < cols; ++col) top = maximum(top, x[col]);
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += y[col] = std::exp2((x[col] - top) * log2_e);
    for (int64_t col = 0; col < cols; ++col) y[col] /= sum;
  }
}

// The fault: a row that starts with -inf, as under a mask, makes the rescaling exp(-inf + inf).
FAULT_PAIR(softmax_online_masked_start, nan_inf, numerical, "x[1, 2]",
           "Softmax(x: f16[rows, cols]) -> y") {
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const Half* x = call.in<Half>("x") + row * cols;
    Half* y = call.out<Half>("y") + row * cols;
    float top = -INFINITY;
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      const float value = x[col];
      const float raised = maximum(top, value);
      if (!is_faulty && raised == -INFINITY) continue;
      sum = sum * std::exp(top - raised) + std::exp(value - raised);
      top = raised;
    }
    for (int64_t col = 0; col < cols; ++col) y[col] = Half(std::exp(float(x[col]) - top) / sum);
  }
}

// The fault: it takes the logarithm of the softmax, which has underflowed far below the maximum.
FAULT_PAIR(log_softmax_of_quotient, precision, numerical, "x[1, 2]",
           "LogSoftmax(x: f32[rows, cols]) -> y") {
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    float top = -INFINITY;
    for (int64_t col = 0; col < cols; ++col) top = maximum(top, x[col]);
    float sum = 0;
    for (int64_t col = cols; col-- > 0;) sum += std::exp(x[col] - top);
    const float log_of_sum = std::log(sum);
    for (int64_t col = 0; col < cols; ++col)
      y[col] = is_faulty ? std::log(std::exp(x[col] - top) / sum) : x[col] - top - log_of_sum;
  }
}

// The fault: an infinite maximum is subtracted from itself.
FAULT_PAIR(log_sum_exp_infinite_maximum, nan_inf, numerical, "x[1, 1]",
           "ReduceLogSumExp(x: f64[rows, cols], axes=[1], keepdims=0) -> y where cols > 0") {
  const int64_t cols = call["cols"];
  double* y = call.out<double>("y");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const double* x = call.in<double>("x") + row * cols;
    double top = x[0];
    for (int64_t col = 1; col < cols; ++col) top = std::fmax(top, x[col]);
    if (!is_faulty && std::isinf(top)) top = 0;
    double sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += std::exp(x[col] - top);
    y[row] = top + std::log(sum);
  }
}

// The fault: only -1 is taken for a negative axis; any other is clamped to the first.
FAULT_PAIR(softmax_negative_axis, negative_axis, structural, "x[1, 2, 1]",
           "Softmax(x: f32[...], axis=*) -> y") {
  const shapefuzz::Ints shape = call.shape("x");
  int64_t axis = call.attr("axis");
  if (axis == -1 || (!is_faulty && axis < 0)) axis += shape.size();
  axis = larger(axis, 0);
  const int64_t length = shape[axis];
  const int64_t inner = product(shape, axis + 1, shape.size());
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t line = 0, lines = product(shape, 0, axis) * inner; line < lines; ++line) {
    const int64_t first = line / inner * length * inner + line % inner;
    const int64_t end = first + length * inner;
    float top = -INFINITY;
    for (int64_t at = first; at < end; at += inner) top = maximum(top, x[at]);
    double sum = 0;
    for (int64_t at = first; at < end; at += inner) sum += y[at] = std::exp(x[at] - top);
    for (int64_t at = first; at < end; at += inner) y[at] *= static_cast<float>(1 / sum);
  }
}

// The fault: the row's buffer on the stack is used for one column more than it holds.
FAULT_PAIR(softmax_stack_buffer, shared_memory, structural, "x[1, 1025]",
           "Softmax(x: bf16[rows, cols]) -> y") {
  constexpr int64_t on_stack = 1024;
  const int64_t cols = call["cols"];
  const bool fits = is_faulty ? cols - 1 <= on_stack : cols <= on_stack;
  float small[on_stack];
  const Scratch<float> large(fits ? 0 : cols);
  float* powers = fits ? small : static_cast<float*>(large);
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const BFloat16* x = call.in<BFloat16>("x") + row * cols;
    BFloat16* y = call.out<BFloat16>("y") + row * cols;
    float top = -INFINITY;
    for (int64_t col = 0; col < cols; ++col) top = maximum(top, x[col]);
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += powers[col] = std::exp(x[col] - top);
    for (int64_t col = 0; col < cols; ++col) y[col] = powers[col] / sum;
  }
}

// The fault: the sum's pass stores its powers in y, and the last pass reads x again.
FAULT_PAIR(log_softmax_in_place, aliasing, structural, "x[1, 1]",
           "LogSoftmax(x: f32[rows, cols]) -> y with maybe_in_place") {
  const int64_t cols = call["cols"];
  const Scratch<float> spare(cols);
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    float* powers = is_faulty ? y : static_cast<float*>(spare);
    float top = -INFINITY;
    for (int64_t col = 0; col < cols; ++col) top = maximum(top, x[col]);
    for (int64_t col = 0; col < cols; ++col) powers[col] = std::exp(x[col] - top);
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += powers[col];
    const float shift = top + std::log(sum);
    for (int64_t col = 0; col < cols; ++col) y[col] = x[col] - shift;
  }
}

}  // namespace pairs
