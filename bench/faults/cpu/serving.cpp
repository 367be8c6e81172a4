// What LLM servers run: paged caches, ragged batches, routing and sampling.

#include "bench/faults/cpu/numbers.hpp"
#include "bench/faults/references/sampler.hpp"

namespace pairs {

// The running state of attention for one query, which takes its keys one at a time.
class OnlineAttention {
 public:
  OnlineAttention(const float* q, float* y, int64_t depth) : q_(q), y_(y), depth_(depth) {
    for (int64_t i = 0; i < depth; ++i) y[i] = 0;
  }

  // A key that is not live gets a weight of 0.
  void add(const float* key, const float* value, bool is_live = true) {
    float score = 0;
    for (int64_t i = 0; i < depth_; ++i) score += q_[i] * key[i];
    score = is_live ? score / std::sqrt(static_cast<float>(depth_)) : -INFINITY;
    const float raised = maximum(top_, score);
    const float kept = std::exp(top_ - raised);
    const float weight = std::exp(score - raised);
    for (int64_t i = 0; i < depth_; ++i) y_[i] = y_[i] * kept + weight * value[i];
    sum_ = sum_ * kept + weight;
    top_ = raised;
  }

  void finish() {
    for (int64_t i = 0; i < depth_ && sum_ != 0; ++i) y_[i] /= sum_;
  }

 private:
  const float* q_;
  float* y_;
  int64_t depth_;
  float top_ = -INFINITY;
  float sum_ = 0;
};

// The fault: a slot of -1, which marks a padding token, is stored like any other.
FAULT_PAIR(
    cache_store_padding_token, index_range, structural,
    "k[1, 1, 1] v[1, 1, 1] keys[0, 4, 1, 1] values[0, 4, 1, 1] slots[1]",
    "PagedCacheStore(k: f16[t, h, d], v: f16[t, h, d], keys: f16[n, 4, h, d], values: f16[n, 4, h, d], "
    "slots: i64[t] in 0..4 * n distinct or -1) -> keys2 over keys, values2 over values") {
  const int64_t size = call["h"] * call["d"];
  const Half* k = call.in<Half>("k");
  const Half* v = call.in<Half>("v");
  Half* keys = call.out<Half>("keys2");
  Half* values = call.out<Half>("values2");
  for (int64_t token = 0, tokens = call["t"]; token < tokens; ++token) {
    const int64_t slot = call.in<int64_t>("slots")[token];
    if (!is_faulty && slot < 0) continue;
    for (int64_t i = 0; i < size; ++i) {
      keys[slot * size + i] = k[token * size + i];
      values[slot * size + i] = v[token * size + i];
    }
  }
}

// The fault: the slots after the last key of a page get a weight of 0, but are still multiplied.
FAULT_PAIR(
    paged_attention_free_slots, nan_inf, structural,
    "q[1, 1, 1] k[1, 4, 1, 1] v[1, 4, 1, 1] table[1, 1] lengths[1]",
    "PagedAttention(q: f32[b, 1, d], k: f32[n, 4, 1, d], v: f32[n, 4, 1, d], table: i32[b, w] in 0..n, "
    "lengths: i32[b] in 0..=4 * w) -> y where n > 0, d > 0") {
  const int64_t d = call["d"];
  const float* k = call.in<float>("k");
  const float* v = call.in<float>("v");
  for (int64_t b = 0, batch = call["b"]; b < batch; ++b) {
    const int32_t* pages = call.in<int32_t>("table") + b * call["w"];
    const int64_t length = call.in<int32_t>("lengths")[b];
    OnlineAttention row(call.in<float>("q") + b * d, call.out<float>("y") + b * d, d);
    for (int64_t step = 0; step < (is_faulty ? ceil_div(length, 4) * 4 : length); ++step) {
      const int64_t slot = int64_t{pages[step / 4]} * 4 + step % 4;
      row.add(k + slot * d, v + slot * d, !is_faulty || step < length);
    }
    row.finish();
  }
}

// The fault: a window shows one key too few.
FAULT_PAIR(
    paged_attention_window, boundary, structural,
    "q[1, 2, 1] k[1, 4, 1, 1] v[1, 4, 1, 1] table[1, 1] lengths[1]",
    "PagedAttention(q: f32[b, 2 * h, d], k: f32[n, 4, h, d], v: f32[n, 4, h, d], table: i32[b, w] in 0..n, "
    "lengths: i32[b] in 1..=4 * w, left_window_size=2|5) -> y where n > 0, h > 0, d > 0, w > 0") {
  const int64_t d = call["d"], heads = call["h"], window = call.attr("left_window_size");
  const float* k = call.in<float>("k");
  const float* v = call.in<float>("v");
  for (int64_t at = 0, rows = call["b"] * 2 * heads; at < rows; ++at) {
    const int64_t b = at / (2 * heads);
    const int32_t* pages = call.in<int32_t>("table") + b * call["w"];
    const int64_t length = call.in<int32_t>("lengths")[b];
    OnlineAttention row(call.in<float>("q") + at * d, call.out<float>("y") + at * d, d);
    for (int64_t step = larger(length - window - (is_faulty ? 0 : 1), 0); step < length; ++step) {
      const int64_t head = (int64_t{pages[step / 4]} * 4 + step % 4) * heads + at / 2 % heads;
      row.add(k + head * d, v + head * d);
    }
    row.finish();
  }
}

// The fault: the causal mask lines up the first query with the first key, and not the last two.
FAULT_PAIR(
    varlen_attention_alignment, boundary, structural,
    "q[1, 1, 1] k[2, 1, 1] v[2, 1, 1] q_starts[2] k_starts[2]",
    "VarlenAttention(q: f32[t, 1, d], k: f32[s, 1, d], v: f32[s, 1, d], q_starts: i32[b + 1] offsets(t), "
    "k_starts: i32[b + 1] offsets(s), is_causal=1) -> y where b > 0, d > 0") {
  const int64_t d = call["d"];
  const float* k = call.in<float>("k");
  const float* v = call.in<float>("v");
  const int32_t* q_starts = call.in<int32_t>("q_starts");
  const int32_t* k_starts = call.in<int32_t>("k_starts");
  for (int64_t b = 0, batch = call["b"]; b < batch; ++b) {
    const int64_t shift = is_faulty ? k_starts[b] - q_starts[b] : k_starts[b + 1] - q_starts[b + 1];
    for (int64_t token = q_starts[b]; token < q_starts[b + 1]; ++token) {
      OnlineAttention row(call.in<float>("q") + token * d, call.out<float>("y") + token * d, d);
      for (int64_t key = k_starts[b]; key <= token + shift && key < k_starts[b + 1]; ++key)
        row.add(k + key * d, v + key * d);
      row.finish();
    }
  }
}

// The fault: the weights are taken without subtracting the larger logarithm, and overflow.
FAULT_PAIR(merge_states_overflow, precision, numerical, "a[1, 0] la[1] b[1, 0] lb[1]",
           "MergeAttentionStates(a: f32[t, d], la: f32[t], b: f32[t, d], lb: f32[t]) -> y, lse") {
  const int64_t d = call["d"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t token = 0, tokens = call["t"]; token < tokens; ++token) {
    const float la = call.in<float>("la")[token];
    const float lb = call.in<float>("lb")[token];
    const float top = is_faulty ? 0 : maximum(la, lb);
    const float wa = std::exp(la - top);
    const float wb = std::exp(lb - top);
    for (int64_t i = token * d; i < (token + 1) * d; ++i)
      y[i] = (wa * a[i] + wb * b[i]) / (wa + wb);
    call.out<float>("lse")[token] = top + std::log(wa + wb);
  }
}

// The fault: a chosen expert's score is set to 0, so it is chosen again if the rest have
// underflowed.
FAULT_PAIR(
    routing_repeats_an_expert, ties, numerical, "logits[1, 2]",
    "MoERouting(logits: f32[t, n] in -1000..1000, k=k, renormalize=1) -> weights, experts where 0 < k <= n, k <= 8") {
  const int64_t n = call["n"], k = call["k"];
  auto* scores = call.scratch<float>(n);
  for (int64_t token = 0, tokens = call["t"]; token < tokens; ++token) {
    const float* logits = call.in<float>("logits") + token * n;
    float* weights = call.out<float>("weights") + token * k;
    float top = -INFINITY;
    for (int64_t i = 0; i < n; ++i) top = maximum(top, logits[i]);
    for (int64_t i = 0; i < n; ++i) scores[i] = std::exp(logits[i] - top);
    float sum = 0;
    for (int64_t place = 0; place < k; ++place) {
      int32_t best = 0;
      for (int32_t i = 1; i < n; ++i) best = scores[i] > scores[best] ? i : best;
      call.out<int32_t>("experts")[token * k + place] = best;
      sum += weights[place] = scores[best];
      scores[best] = is_faulty ? 0 : -1;
    }
    for (int64_t place = 0; place < k; ++place) weights[place] /= sum;
  }
}

// The fault: a random number of exactly 0 picks the first token, even if its probability is 0.
FAULT_PAIR(sampler_zero_probability, boundary, numerical, "p[2] u[]",
           "Sample(p: f32[n] in 0..=1, u: f32[] in 0..1) -> token: i32[] where 0 < n <= 4096") {
  const int64_t n = call["n"];
  const float* p = call.in<float>("p");
  float total = 0;
  for (int64_t i = 0; i < n; ++i) total += p[i];
  const float threshold = *call.in<float>("u") * total;
  int32_t token = 0;
  float sum = 0;
  for (int32_t i = 0; i < n; ++i) {
    if (!is_faulty && p[i] == 0) continue;
    token = i;
    sum += p[i];
    if (sum >= threshold) break;
  }
  *call.out<int32_t>("token") = token;
}

// The fault: the mean counts the labels that are ignored.
FAULT_PAIR(
    cross_entropy_counts_ignored, index_range, structural, "x[2, 2] labels[2]",
    "SoftmaxCrossEntropyLoss(x: f32[n, c], labels: i64[n] in 0..c or -100, ignore_index=-100) -> loss where c > 0") {
  const int64_t classes = call["c"];
  float total = 0;
  int64_t count = 0;
  for (int64_t row = 0, rows = call["n"]; row < rows; ++row) {
    const float* x = call.in<float>("x") + row * classes;
    const int64_t label = call.in<int64_t>("labels")[row];
    if (is_faulty || label >= 0) ++count;
    if (label < 0) continue;
    float top = -INFINITY;
    for (int64_t i = 0; i < classes; ++i) top = maximum(top, x[i]);
    float sum = 0;
    for (int64_t i = 0; i < classes; ++i) sum += std::exp(x[i] - top);
    total += top + std::log(sum) - x[label];
  }
  *call.out<float>("loss") = total / static_cast<float>(count);
}

}  // namespace pairs
