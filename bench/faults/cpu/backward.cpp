// Backward passes. Some work from the inputs, and some from saved outputs or statistics.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// The fault: the sum of y * dy leaves out the columns after the last whole vector.
FAULT_PAIR(softmax_backward_tail, vector_tail, structural, "x[1, 5] y[1, 5] dy[1, 5]",
           "Softmax(x: f32[rows, cols]) -> y backward(dy) -> dx") {
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* y = call.in<float>("y") + row * cols;
    const float* dy = call.in<float>("dy") + row * cols;
    float* dx = call.out<float>("dx") + row * cols;
    float sum = 0;
    for (int64_t col = 0; col < (is_faulty && cols > 4 ? cols / 4 * 4 : cols); ++col)
      sum += y[col] * dy[col];
    for (int64_t col = 0; col < cols; ++col) dx[col] = y[col] * (dy[col] - sum);
  }
}

// The fault: it uses sigmoid's slope, y * (1 - y).
FAULT_PAIR(tanh_backward_from_output, formula, numerical, "x[1] y[1] dy[1]",
           "Tanh(x: f16[n]) -> y backward(dy) -> dx") {
  const Half* y = call.in<Half>("y");
  const Half* dy = call.in<Half>("dy");
  Half* dx = call.out<Half>("dx");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float saved = y[i];
    dx[i] = Half(float(dy[i]) * (is_faulty ? saved * (1 - saved) : (1 - saved) * (1 + saved)));
  }
}

// The fault: the sign is taken from the output, which a negative slope has flipped.
FAULT_PAIR(leaky_relu_backward_sign, formula, structural, "x[1] y[1] dy[1]",
           "LeakyRelu(x: f32[n], alpha=0.1|-0.5) -> y backward(dy) -> dx") {
  const auto alpha = call.attr<float>("alpha");
  const float* signs = call.in<float>(is_faulty ? "y" : "x");
  const float* dy = call.in<float>("dy");
  float* dx = call.out<float>("dx");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) dx[i] = signs[i] > 0 ? dy[i] : alpha * dy[i];
}

// The fault: the slope of the cubic has lost its factor of 3.
FAULT_PAIR(gelu_backward_cubic, formula, numerical, "x[1] y[1] dy[1]",
           "Gelu(x: f32[n], approximate=tanh) -> y backward(dy) -> dx") {
  constexpr float root = 0.7978845608F;
  const float* x = call.in<float>("x");
  const float* dy = call.in<float>("dy");
  float* dx = call.out<float>("dx");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float square = 0.044715F * x[i] * x[i];
    const float inner = root * x[i] * (1 + square);
    const float cosh = std::cosh(inner);
    const float slope = root * (1 + (is_faulty ? square : 3 * square));
    dx[i] = dy[i] * 0.5F * (1 + std::tanh(inner) + x[i] * slope / (cosh * cosh));
  }
}

// The fault: the gate's gradient treats the sigmoid as a constant.
FAULT_PAIR(swiglu_backward_gate, formula, numerical, "a[1] b[1] y[1] dy[1]",
           "SwiGLU(a: bf16[n], b: bf16[n]) -> y backward(dy) -> da, db") {
  const BFloat16* a = call.in<BFloat16>("a");
  const BFloat16* b = call.in<BFloat16>("b");
  const BFloat16* dy = call.in<BFloat16>("dy");
  auto* da = call.out<BFloat16>("da");
  auto* db = call.out<BFloat16>("db");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float sigmoid = 1 / (1 + std::exp(-a[i]));
    const float silu = a[i] * sigmoid;
    da[i] = dy[i] * (is_faulty ? sigmoid : silu * (1 - sigmoid) + sigmoid) * b[i];
    db[i] = dy[i] * silu;
  }
}

// The fault: the weights' gradient is overwritten by each row, and not added to.
FAULT_PAIR(layer_norm_backward_saved, accumulation, structural,
           "x[1, 1] w[1] b[1] y[1, 1] mean[1, 1] rstd[1, 1] dy[1, 1] dw0[1] db0[1]",
           "LayerNormalization(x: f32[rows, cols], w: f32[cols], b: f32[cols]) -> y, mean, rstd "
           "backward(dy, _, _) -> dx, dw over dw0, db over db0 where cols > 0") {
  const int64_t cols = call["cols"];
  const float* w = call.in<float>("w");
  float* dw = call.out<float>("dw");
  float* db = call.out<float>("db");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    const float* dy = call.in<float>("dy") + row * cols;
    float* dx = call.out<float>("dx") + row * cols;
    const float mean = call.in<float>("mean")[row], rstd = call.in<float>("rstd")[row];
    float plain = 0, weighted = 0;
    for (int64_t col = 0; col < cols; ++col) {
      plain += dy[col] * w[col];
      weighted += dy[col] * w[col] * (x[col] - mean) * rstd;
    }
    for (int64_t col = 0; col < cols; ++col) {
      const float unit = (x[col] - mean) * rstd;
      dw[col] = (is_faulty ? 0 : dw[col]) + unit * dy[col];
      db[col] += dy[col];
      dx[col] = (dy[col] * w[col] - (plain + unit * weighted) / static_cast<float>(cols)) * rstd;
    }
  }
}

// The fault: the sum that corrects dx leaves out the weights.
FAULT_PAIR(rms_norm_backward_recomputed, formula, numerical, "x[1, 1] w[1] y[1, 1] dy[1, 1]",
           "RMSNormalization(x: f32[rows, cols], w: f32[cols]) -> y backward(dy) -> dx, _") {
  const int64_t cols = call["cols"];
  const float* w = call.in<float>("w");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    const float* dy = call.in<float>("dy") + row * cols;
    float* dx = call.out<float>("dx") + row * cols;
    float squares = 0, sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      squares += x[col] * x[col];
      sum += dy[col] * x[col] * (is_faulty ? 1 : w[col]);
    }
    const float rstd = 1 / std::sqrt(squares / static_cast<float>(cols) + 1e-5F);
    const float correction = sum * rstd * rstd * rstd / static_cast<float>(cols);
    for (int64_t col = 0; col < cols; ++col)
      dx[col] = dy[col] * w[col] * rstd - x[col] * correction;
  }
}

// The fault: b's gradient is indexed as if b were transposed.
FAULT_PAIR(matmul_backward_transposed, index_range, structural, "a[1, 2] b[2, 2] c[1, 2] dc[1, 2]",
           "MatMul(a: f32[m, k], b: f32[k, n]) -> c backward(dc) -> da, db") {
  const int64_t m = call["m"], k = call["k"], n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  const float* dc = call.in<float>("dc");
  float* da = call.out<float>("da");
  float* db = call.out<float>("db");
  for (int64_t i = 0; i < k; ++i) {
    for (int64_t row = 0; row < m; ++row) {
      float sum = 0;
      for (int64_t col = 0; col < n; ++col) sum += dc[row * n + col] * b[i * n + col];
      da[row * k + i] = sum;
    }
    for (int64_t col = 0; col < n; ++col) {
      float sum = 0;
      for (int64_t row = 0; row < m; ++row) sum += a[row * k + i] * dc[row * n + col];
      db[is_faulty ? col * k + i : i * n + col] = sum;
    }
  }
}

// The fault: a row that is looked up twice keeps only its last gradient.
FAULT_PAIR(
    embedding_backward_repeats, accumulation, structural, "table[1, 1] ids[2] y[2, 1] dy[2, 1]",
    "Gather(table: f32[n, d], ids: i32[k] in 0..n) -> y backward(dy) -> dtable where n > 0") {
  const int64_t d = call["d"];
  const float* dy = call.in<float>("dy");
  float* dtable = call.out<float>("dtable");
  for (int64_t i = 0, size = call["n"] * d; i < size; ++i) dtable[i] = 0;
  for (int64_t token = 0, tokens = call["k"]; token < tokens; ++token) {
    float* row = dtable + call.in<int32_t>("ids")[token] * d;
    for (int64_t i = 0; i < d; ++i) row[i] = (is_faulty ? 0 : row[i]) + dy[token * d + i];
  }
}

// The fault: a row whose label is ignored still gets the gradient of its softmax.
FAULT_PAIR(
    cross_entropy_backward_ignored, index_range, structural,
    "x[1, 1] labels[1] loss[1] logp[1, 1] dloss[1]",
    "SoftmaxCrossEntropyLoss(x: f32[n, c], labels: i32[n] in 0..c or -1, ignore_index=-1, reduction=none) "
    "-> loss, logp backward(dloss, _) -> dx where c > 0") {
  const int64_t classes = call["c"];
  for (int64_t row = 0, rows = call["n"]; row < rows; ++row) {
    const float* logp = call.in<float>("logp") + row * classes;
    float* dx = call.out<float>("dx") + row * classes;
    const int32_t label = call.in<int32_t>("labels")[row];
    const float dloss = !is_faulty && label < 0 ? 0 : call.in<float>("dloss")[row];
    for (int64_t i = 0; i < classes; ++i)
      dx[i] = (std::exp(logp[i]) - (i == label ? 1.0F : 0.0F)) * dloss;
  }
}

float dot(const float* a, const float* b, int64_t size) {
  float sum = 0;
  for (int64_t i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

// As in FlashAttention, weights are recomputed from the saved log-sum-exp, and each row's
// correction is dy . y. The fault: the keys' gradient lacks the scale.
FAULT_PAIR(
    attention_backward_flash, formula, numerical,
    "q[2, 1, 1] k[2, 1, 1] v[2, 1, 1] starts[2] y[2, 1, 1] lse[2, 1] dy[2, 1, 1]",
    "VarlenAttention(q: f32[t, 1, d], k: f32[t, 1, d], v: f32[t, 1, d], starts: i32[b + 1] offsets(t), "
    "is_causal=1, scale=0.25) -> y, lse backward(dy, _) -> dq, dk, dv where b > 0, d > 0") {
  constexpr float scale = 0.25F;
  const int64_t d = call["d"];
  const float *q = call.in<float>("q"), *k = call.in<float>("k"), *v = call.in<float>("v");
  const float *y = call.in<float>("y"), *dy = call.in<float>("dy"), *lse = call.in<float>("lse");
  float *dq = call.out<float>("dq"), *dk = call.out<float>("dk"), *dv = call.out<float>("dv");
  const int32_t* starts = call.in<int32_t>("starts");
  for (int64_t i = 0, size = call["t"] * d; i < size; ++i) dq[i] = dk[i] = dv[i] = 0;
  for (int64_t b = 0, batch = call["b"]; b < batch; ++b) {
    for (int64_t row = starts[b]; row < starts[b + 1]; ++row) {
      const float correction = dot(dy + row * d, y + row * d, d);
      for (int64_t key = starts[b]; key <= row; ++key) {
        const float weight = std::exp(scale * dot(q + row * d, k + key * d, d) - lse[row]);
        const float dscore = weight * (dot(dy + row * d, v + key * d, d) - correction);
        for (int64_t i = 0; i < d; ++i) {
          dq[row * d + i] += scale * dscore * k[key * d + i];
          dk[key * d + i] += (is_faulty ? dscore : scale * dscore) * q[row * d + i];
          dv[key * d + i] += weight * dy[row * d + i];
        }
      }
    }
  }
}

}  // namespace pairs
