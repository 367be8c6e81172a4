// The work of tiles.cu as plain loops on the CPU.

#include <cmath>

#include <shapefuzz/shapefuzz.hpp>

SHAPEFUZZ_KERNEL(product, "MatMul(a: f32[64, 64], b: f32[64, 64]) -> c") {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* c = call.out<float>("c");
  const int side = call.dim("a", 0);
  for (int row = 0; row < side; ++row) {
    for (int col = 0; col < side; ++col) {
      float sum = 0;
      for (int step = 0; step < side; ++step) sum += a[row * side + step] * b[step * side + col];
      c[row * side + col] = sum;
    }
  }
}

SHAPEFUZZ_KERNEL(softmax, "Softmax(x: f32[16, 256] finite, axis=1) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int cols = call.dim("x", 1);
  for (int row = 0; row < call.dim("x", 0); ++row, x += cols, y += cols) {
    float top = -INFINITY;
    for (int col = 0; col < cols; ++col) top = fmaxf(top, x[col]);
    float sum = 0;
    for (int col = 0; col < cols; ++col) sum += expf(x[col] - top);
    for (int col = 0; col < cols; ++col) y[col] = expf(x[col] - top) / sum;
  }
}
