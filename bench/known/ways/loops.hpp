// The outer loops that the CPU kernels share.
#pragma once

#include <cstdlib>

#include "bench/faults/cpu/numbers.hpp"
#include "bench/known/ways/stage.hpp"

namespace pairs {

// Sets y[i] to function(x[i]).
template <class T = float, class Function>
void map(shapefuzz::Call& call, Function function) {
  const T* x = call.in<T>("x");
  T* y = call.out<T>("y");
  for (int64_t i = 0, n = call.elements("x"); i < n; ++i) y[i] = function(x[i]);
}

// Sets y[i] to function(a[i], b[i]).
template <class T = float, class Function>
void zip(shapefuzz::Call& call, Function function) {
  const T* a = call.in<T>("a");
  const T* b = call.in<T>("b");
  T* y = call.out<T>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = function(a[i], b[i]);
}

// Calls function(x, y, cols) on each row.
template <class T = float, class Function>
void map_rows(shapefuzz::Call& call, Function function) {
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row)
    function(call.in<T>("x") + row * cols, call.out<T>("y") + row * cols, cols);
}

// Sets y[row] to function(x, cols).
template <class In = float, class Out = In, class Function>
void reduce(shapefuzz::Call& call, Function function) {
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row)
    call.out<Out>("y")[row] = function(call.in<In>("x") + row * cols, cols);
}

// Sets y[row, col] to function(the row of a, the column of b, k, n).
template <class Function>
void multiply(shapefuzz::Call& call, Function function) {
  const int64_t m = call["m"], k = call["k"], n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < m; ++row)
    for (int64_t col = 0; col < n; ++col) y[row * n + col] = function(a + row * k, b + col, k, n);
}

inline float dot(const float* a, const float* b, int64_t count, int64_t stride) {
  float sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += a[i] * b[i * stride];
  return sum;
}

inline float sum_of(const float* x, int64_t count) {
  float sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += x[i];
  return sum;
}

inline float max_of(const float* x, int64_t count, float top = -INFINITY) {
  for (int64_t i = 0; i < count; ++i) top = maximum(top, x[i]);
  return top;
}

inline float sum_of_powers(const float* x, int64_t count, float top) {
  float sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += std::exp(x[i] - top);
  return sum;
}

inline float relu(float x) { return x < 0 ? 0 : x; }

// Drops the last bits of the significand, as a narrower format would.
inline float truncated(float x, int bits) {
  return std::isnan(x) ? x : float_of(bits_of(x) >> bits << bits);
}

#define UNARY(op) #op "(x: f32[n]) -> y"
#define BINARY(op, type) #op "(a: " #type "[n], b: " #type "[n]) -> y"
#define REDUCE(op, type) #op "(x: " #type "[rows, cols], axes=[1], keepdims=0) -> y where cols > 0"
#define SOFTMAX "Softmax(x: f32[rows, cols] finite) -> y"
#define MATMUL "MatMul(a: f32[m, k], b: f32[k, n]) -> y"
#define TRANSPOSE "Transpose(x: f32[rows, cols]) -> y"
#define GATHER "Gather(x: f32[n, d], ids: i64[k] in -n..n, axis=0) -> y where n > 0"
#define CUMSUM "CumSum(x: f32[rows, cols], axis=1) -> y"
#define ARGMAX "ArgMax(x: i32[rows, cols], axis=1, keepdims=0) -> y where cols > 0"
#define CONCAT "Concat(a: f32[m], b: f32[n], axis=0) -> y"
#define BIAS "Add(x: f32[rows, cols], bias: f32[cols]) -> y"
#define RMS_NORM \
  "RMSNormalization(x: f32[rows, cols] in -100..100, w: f32[cols] in -4..4) -> y where cols > 0"
#define CONV \
  "Conv(x: f32[1, 1, len], w: f32[1, 1, k], strides=[s]) -> y where k > 0, s > 0, len >= k"

}  // namespace pairs
