// Right CPU kernels that take whole tiles only.

#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace tiled {

using std::int64_t;

constexpr int block = 64;
constexpr int depth_block = 32;

void add_block_product(const float* a, const float* b, float* c, int64_t k, int64_t n) {
  for (int row = 0; row < block; ++row) {
    for (int inner = 0; inner < depth_block; ++inner) {
      const float factor = a[row * k + inner];
      for (int col = 0; col < block; ++col) c[row * n + col] += factor * b[inner * n + col];
    }
  }
}

SHAPEFUZZ_KERNEL(
    blocked_sgemm,
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m % 64 == 0, n % 64 == 0, k % 32 == 0") {
  const int64_t m = call["m"], k = call["k"], n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* c = call.out<float>("c");
  for (int64_t at = 0; at < m * n; ++at) c[at] = 0;
  for (int64_t top = 0; top < m; top += block) {
    for (int64_t start = 0; start < k; start += depth_block) {
      for (int64_t left = 0; left < n; left += block)
        add_block_product(a + top * k + start, b + start * n + left, c + top * n + left, k, n);
    }
  }
}

constexpr int panel_depth = 128;
constexpr int panel_cols = 16;
constexpr int strip_rows = 4;

// A strip of c stays in registers while a packed panel of b goes by.
void multiply_strip(const float* a, const float* panel, float* c, int64_t k, int64_t n, bool adds) {
  float sums[strip_rows][panel_cols] = {};
  for (int inner = 0; inner < panel_depth; ++inner) {
    for (int row = 0; row < strip_rows; ++row) {
      for (int col = 0; col < panel_cols; ++col)
        sums[row][col] += a[row * k + inner] * panel[inner * panel_cols + col];
    }
  }
  for (int row = 0; row < strip_rows; ++row) {
    for (int col = 0; col < panel_cols; ++col)
      c[row * n + col] = adds ? c[row * n + col] + sums[row][col] : sums[row][col];
  }
}

// b is stored transposed, as the weights of a linear layer are.
SHAPEFUZZ_KERNEL(
    packed_sgemm,
    "Gemm(a: f32[m, k], b: f32[n, k], transB=1) -> c where m % 16 == 0, n % 16 == 0, k % 128 == 0, k > 0") {
  const int64_t m = call["m"], k = call["k"], n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* c = call.out<float>("c");
  float panel[panel_depth * panel_cols];
  for (int64_t left = 0; left < n; left += panel_cols) {
    for (int64_t start = 0; start < k; start += panel_depth) {
      for (int at = 0; at < panel_depth * panel_cols; ++at)
        panel[at] = b[(left + at % panel_cols) * k + start + at / panel_cols];
      for (int64_t top = 0; top < m; top += strip_rows)
        multiply_strip(a + top * k + start, panel, c + top * n + left, k, n, start > 0);
    }
  }
}

SHAPEFUZZ_KERNEL(tiled_transpose,
                 "Transpose(x: f32[rows, cols]) -> y where rows % 32 == 0, cols % 32 == 0") {
  constexpr int side = 32;
  const int64_t rows = call["rows"], cols = call["cols"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  float tile[side][side];
  for (int64_t top = 0; top < rows; top += side) {
    for (int64_t left = 0; left < cols; left += side) {
      for (int row = 0; row < side; ++row)
        for (int col = 0; col < side; ++col) tile[col][row] = x[(top + row) * cols + left + col];
      for (int col = 0; col < side; ++col)
        for (int row = 0; row < side; ++row) y[(left + col) * rows + top + row] = tile[col][row];
    }
  }
}

constexpr int lanes = 16;
constexpr int chunk = 128;

// Each chunk is summed in lanes, which are then folded in halves.
template <class Term>
float sum_chunks(int64_t count, Term term) {
  float total = 0;
  for (int64_t start = 0; start < count; start += chunk) {
    float sums[lanes] = {};
    for (int at = 0; at < chunk; ++at) sums[at % lanes] += term(start + at);
    for (int half = lanes / 2; half > 0; half /= 2)
      for (int lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
    total += sums[0];
  }
  return total;
}

SHAPEFUZZ_KERNEL(
    chunked_mean,
    "ReduceMean(x: f32[rows, cols], axes=[1], keepdims=0) -> y where cols % 128 == 0, cols > 0") {
  const int64_t rows = call["rows"], cols = call["cols"];
  for (int64_t row = 0; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    call.out<float>("y")[row] = sum_chunks(cols, [&](int64_t col) { return x[col]; }) / cols;
  }
}

SHAPEFUZZ_KERNEL(
    chunked_argmax,
    "ArgMax(x: i32[rows, cols], axis=1, keepdims=0) -> y where cols % 128 == 0, cols > 0") {
  const int64_t rows = call["rows"], cols = call["cols"];
  for (int64_t row = 0; row < rows; ++row) {
    const std::int32_t* x = call.in<std::int32_t>("x") + row * cols;
    int64_t best = 0;
    for (int64_t start = 0; start < cols; start += chunk) {
      int64_t best_here = start;
      for (int at = 1; at < chunk; ++at)
        if (x[start + at] > x[best_here]) best_here = start + at;
      if (x[best_here] > x[best]) best = best_here;
    }
    call.out<int64_t>("y")[row] = best;
  }
}

SHAPEFUZZ_KERNEL(chunked_softmax, "Softmax(x: f32[rows, cols] finite) -> y where cols % 128 == 0") {
  const int64_t rows = call["rows"], cols = call["cols"];
  for (int64_t row = 0; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    float top = -INFINITY;
    float sum = 0;
    for (int64_t start = 0; start < cols; start += chunk) {
      float raised = top;
      for (int at = 0; at < chunk; ++at) raised = std::fmax(raised, x[start + at]);
      sum *= std::exp(top - raised);
      top = raised;
      sum += sum_chunks(chunk, [&](int64_t at) { return std::exp(x[start + at] - top); });
    }
    for (int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - top) / sum;
  }
}

SHAPEFUZZ_KERNEL(layer_norm_768,
                 "LayerNormalization(x: f32[rows, 768], scale: f32[768], bias: f32[768]) -> y") {
  constexpr int width = 768;
  const float* scale = call.in<float>("scale");
  const float* bias = call.in<float>("bias");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * width;
    float* y = call.out<float>("y") + row * width;
    const float mean = sum_chunks(width, [&](int64_t col) { return x[col]; }) / width;
    const float squares =
        sum_chunks(width, [&](int64_t col) { return (x[col] - mean) * (x[col] - mean); });
    const float factor = 1 / std::sqrt(squares / width + call.attr<float>("epsilon"));
    for (int col = 0; col < width; ++col)
      y[col] = (x[col] - mean) * factor * scale[col] + bias[col];
  }
}

}  // namespace tiled
