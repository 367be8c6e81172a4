// Normalisations, attention and rotary embeddings.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

struct Moments {
  float mean = 0;
  float squares = 0;  // About the mean.
};

Moments welford(const float* x, int64_t count) {
  Moments moments;
  for (int64_t at = 0; at < count; ++at) {
    const float step = x[at] - moments.mean;
    moments.mean += step / static_cast<float>(at + 1);
    moments.squares += step * (x[at] - moments.mean);
  }
  return moments;
}

// The fault: the variance is the mean of squares less the square of the mean, which cancel.
FAULT_PAIR(layer_norm_one_pass, precision, numerical, "x[1, 2] scale[2] bias[2]",
           "LayerNormalization(x: f32[rows, cols] finite, scale: f32[cols] finite,"
           " bias: f32[cols] finite) -> y where cols > 0") {
  const int64_t cols = call["cols"];
  const auto count = static_cast<float>(cols);
  const float* scale = call.in<float>("scale");
  const float* bias = call.in<float>("bias");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    Moments moments;
    if (is_faulty) {
      for (int64_t col = 0; col < cols; ++col) {
        moments.mean += x[col];
        moments.squares += x[col] * x[col];
      }
      moments.mean /= count;
      moments.squares = std::fmax(moments.squares - count * moments.mean * moments.mean, 0.0F);
    } else {
      moments = welford(x, cols);
    }
    const float inverse = 1 / std::sqrt(moments.squares / count + 1e-5F);
    for (int64_t col = 0; col < cols; ++col)
      y[col] = (x[col] - moments.mean) * inverse * scale[col] + bias[col];
  }
}

// The fault: elements are squared in f16, which overflows from 256.
FAULT_PAIR(rms_norm_half_squares, precision, numerical, "x[1, 1] scale[1]",
           "RMSNormalization(x: f16[rows, cols], scale: f16[cols]) -> y where cols > 0") {
  const int64_t cols = call["cols"];
  const Half* scale = call.in<Half>("scale");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const Half* x = call.in<Half>("x") + row * cols;
    Half* y = call.out<Half>("y") + row * cols;
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      const float square = float(x[col]) * float(x[col]);
      sum += is_faulty ? float(Half(square)) : square;
    }
    const float inverse = 1 / std::sqrt(sum / static_cast<float>(cols) + 1e-5F);
    for (int64_t col = 0; col < cols; ++col) y[col] = Half(x[col] * inverse) * scale[col];
  }
}

// The fault: epsilon is added to the root, and not under it.
FAULT_PAIR(rms_norm_epsilon_outside, precision, numerical, "x[1, 1] scale[1]",
           "RMSNormalization(x: bf16[rows, cols], scale: bf16[cols], epsilon=0.000001) -> y"
           " where cols > 0") {
  const int64_t cols = call["cols"];
  const auto epsilon = call.attr<float>("epsilon");
  const BFloat16* scale = call.in<BFloat16>("scale");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const BFloat16* x = call.in<BFloat16>("x") + row * cols;
    BFloat16* y = call.out<BFloat16>("y") + row * cols;
    float sums[4] = {};
    for (int64_t col = 0; col < cols; ++col) sums[col % 4] += x[col] * x[col];
    const float mean = ((sums[0] + sums[1]) + (sums[2] + sums[3])) / static_cast<float>(cols);
    const float root = is_faulty ? std::sqrt(mean) + epsilon : std::sqrt(mean + epsilon);
    for (int64_t col = 0; col < cols; ++col) y[col] = x[col] / root * scale[col];
  }
}

// The fault: the variance is the unbiased one.
FAULT_PAIR(group_norm_unbiased, precision, numerical, "x[1, 1, 2] scale[1] bias[1]",
           "GroupNormalization(x: f32[n, g * c, len], scale: f32[g * c], bias: f32[g * c],"
           " num_groups=g) -> y where g > 0") {
  const int64_t len = call["len"];
  const int64_t size = call["c"] * len;
  const int64_t channels = call.dim("x", 1);
  const float* x = call.in<float>("x");
  const float* scale = call.in<float>("scale");
  const float* bias = call.in<float>("bias");
  float* y = call.out<float>("y");
  for (int64_t first = 0, end = call.elements("x"); first < end; first += size) {
    const Moments moments = welford(x + first, size);
    const auto count = static_cast<float>(is_faulty ? larger(size - 1, 1) : size);
    const float inverse = 1 / std::sqrt(moments.squares / count + 1e-5F);
    for (int64_t at = first; at < first + size; ++at) {
      const int64_t channel = at / len % channels;
      const float factor = inverse * scale[channel];
      y[at] = x[at] * factor + (bias[channel] - moments.mean * factor);
    }
  }
}

// One query of flash attention: the output is rescaled as each key raises the maximum.
class Attender {
 public:
  Attender(const float* query, int64_t depth) : query_(query), depth_(depth), weighted_(depth) {}

  void attend(const float* key, const float* value) {
    float score = 0;
    for (int64_t at = 0; at < depth_; ++at) score += query_[at] * key[at];
    score /= std::sqrt(static_cast<float>(depth_));
    const float raised = maximum(top_, score);
    const float shrink = std::exp(top_ - raised);
    const float weight = std::exp(score - raised);
    for (int64_t at = 0; at < depth_; ++at)
      weighted_[at] = weighted_[at] * shrink + weight * value[at];
    sum_ = sum_ * shrink + weight;
    top_ = raised;
  }

  void finish(float* y, bool allows_for_no_keys = true) const {
    const float inverse = allows_for_no_keys && sum_ == 0 ? 0 : 1 / sum_;
    for (int64_t at = 0; at < depth_; ++at) y[at] = weighted_[at] * inverse;
  }

 private:
  const float* query_;
  int64_t depth_;
  Scratch<float> weighted_;
  float top_ = -INFINITY;
  float sum_ = 0;
};

// The fault: a query whose keys are all masked gets 0 / 0.
FAULT_PAIR(attention_masked_row, nan_inf, numerical,
           "q[1, 1, 1, 1] k[1, 1, 1, 1] v[1, 1, 1, 1] mask[1, 1]",
           "Attention(q: f32[1, 1, s, d], k: f32[1, 1, t, d], v: f32[1, 1, t, d], mask: bool[s, t])"
           " -> y where d > 0, t > 0") {
  const int64_t t = call["t"];
  const int64_t d = call["d"];
  const float* k = call.in<float>("k");
  const float* v = call.in<float>("v");
  const bool* mask = call.in<bool>("mask");
  for (int64_t query = 0, s = call["s"]; query < s; ++query) {
    Attender attender(call.in<float>("q") + query * d, d);
    for (int64_t key = 0; key < t; ++key) {
      if (mask[query * t + key]) attender.attend(k + key * d, v + key * d);
    }
    attender.finish(call.out<float>("y") + query * d, !is_faulty);
  }
}

// The fault: a query at the start of a block of keys skips that block, and so its own key.
FAULT_PAIR(attention_causal_blocks, vector_tail, structural,
           "q[1, 1, 17, 1] k[1, 1, 17, 1] v[1, 1, 17, 1]",
           "Attention(q: f32[1, h, s, d], k: f32[1, h, s, d], v: f32[1, h, s, d], is_causal=1)"
           " -> y where d > 0, h > 0") {
  constexpr int64_t block = 16;
  const int64_t s = call["s"];
  const int64_t d = call["d"];
  for (int64_t row = 0, rows = call["h"] * s; row < rows; ++row) {
    const int64_t query = row % s;
    const float* k = call.in<float>("k") + (row - query) * d;
    const float* v = call.in<float>("v") + (row - query) * d;
    const int64_t blocks = larger(ceil_div(is_faulty ? query : query + 1, block), 1);
    Attender attender(call.in<float>("q") + row * d, d);
    for (int64_t key = 0; key < blocks * block && key <= query; ++key)
      attender.attend(k + key * d, v + key * d);
    attender.finish(call.out<float>("y") + row * d);
  }
}

// The fault: query heads take the key heads in turn, and not in groups.
FAULT_PAIR(attention_grouped_heads, index_range, structural,
           "q[1, 4, 1, 1] k[1, 2, 1, 1] v[1, 2, 1, 1]",
           "Attention(q: f32[1, h * g, s, d], k: f32[1, h, t, d], v: f32[1, h, t, d]) -> y"
           " where d > 0, h > 0, g > 0, t > 0") {
  const int64_t s = call["s"];
  const int64_t t = call["t"];
  const int64_t d = call["d"];
  for (int64_t row = 0, rows = call.dim("q", 1) * s; row < rows; ++row) {
    const int64_t head = is_faulty ? row / s % call["h"] : row / s / call["g"];
    const float* k = call.in<float>("k") + head * t * d;
    const float* v = call.in<float>("v") + head * t * d;
    Attender attender(call.in<float>("q") + row * d, d);
    for (int64_t key = 0; key < t; ++key) attender.attend(k + key * d, v + key * d);
    attender.finish(call.out<float>("y") + row * d);
  }
}

// The fault: the first of a pair is read again after its result has been stored.
FAULT_PAIR(rotary_in_place, aliasing, structural, "x[1, 1, 1, 2] cos[1, 1, 1] sin[1, 1, 1]",
           "RotaryEmbedding(x: f32[1, h, s, 2 * half], cos: f32[1, s, half], sin: f32[1, s, half])"
           " -> y where half > 0, h > 0 with maybe_in_place") {
  const int64_t s = call["s"];
  const int64_t half = call["half"];
  for (int64_t row = 0, rows = call["h"] * s; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * 2 * half;
    float* y = call.out<float>("y") + row * 2 * half;
    const float* cos = call.in<float>("cos") + row % s * half;
    const float* sin = call.in<float>("sin") + row % s * half;
    for (int64_t at = 0; at < half; ++at) {
      const float first = x[at];
      y[at] = std::fma(first, cos[at], -x[half + at] * sin[at]);
      y[half + at] = std::fma(is_faulty ? x[at] : first, sin[at], x[half + at] * cos[at]);
    }
  }
}

}  // namespace pairs
