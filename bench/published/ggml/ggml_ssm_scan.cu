// ggml's selective scan. The result holds the outputs of all tokens, and then the last states.
// The sizes are those that the backend supports, with a cap on the tokens to keep the reference
// fast.

#include "ggml_host.hpp"
#include "ssm-scan.cu"

namespace {

using shapefuzz::Real;

void scan(shapefuzz::Call& call, int64_t head_dim, int64_t groups, int64_t state_size) {
  using ggml_host::describe, ggml_host::split;
  auto states = describe(call, "states"), dt = describe(call, "dt"), a = describe(call, "A");
  auto x = split(describe(call, "x"), 0, head_dim, call["heads"]);
  auto b = split(describe(call, "B"), 0, state_size, groups);
  auto c = split(describe(call, "C"), 0, state_size, groups);
  auto ids = describe(call, "ids");
  ggml_host::run(call, ggml_cuda_op_ssm_scan, describe(call, "y"),
                 {&states, &x, &dt, &a, &b, &c, &ids});
}

}  // namespace

// Mamba has a decay for each element of the state.
SHAPEFUZZ_KERNEL(
    mamba,
    "SsmScan(states: f32[slots, heads, 1, 16], x: f32[seqs, t, heads] row_strided, dt: f32[seqs, t, heads], A: f32[heads, 16],"
    " B: f32[seqs, t, 16] row_strided, C: f32[seqs, t, 16] row_strided, ids: i32[seqs] in 0..slots)"
    " -> y: f32[seqs * heads * (t + 16)] where seqs > 0, 0 < t <= 64, heads > 0, heads % 128 == 0") {
  scan(call, 1, 1, 16);
}

// Mamba-2 has one for each head, and groups of heads share B and C.
SHAPEFUZZ_KERNEL(
    mamba2,
    "SsmScan(states: f32[slots, heads, d, n], x: f32[seqs, t, heads * d] row_strided, dt: f32[seqs, t, heads], A: f32[heads, 1],"
    " B: f32[seqs, t, groups * n] row_strided, C: f32[seqs, t, groups * n] row_strided, ids: i32[seqs] in 0..slots)"
    " -> y: f32[seqs * heads * d * (t + n)]"
    " where seqs > 0, 0 < t <= 64, heads > 0, groups > 0, heads % groups == 0, d > 0, d % 16 == 0, n in 128|256") {
  scan(call, call["d"], call["groups"], call["n"]);
}

SHAPEFUZZ_REFERENCE(SsmScan) {
  const auto states = call.in("states"), x = call.in("x"), dt = call.in("dt");
  const auto a = call.in("A"), b = call.in("B"), c = call.in("C");
  const auto ids = call.in_integers("ids");
  const auto y = call.out("y");
  const int64_t tokens = call["t"], heads = call["heads"];
  const int64_t d = states.shape()[2], n = states.shape()[3], decays = a.shape()[1];
  const int64_t heads_per_group = heads / (b.shape()[2] / n);
  std::vector<Real> decay(decays);
  for (int64_t seq = 0; seq < ids.size(); ++seq) {
    for (int64_t head = 0; head < heads; ++head) {
      Real* state = &y[x.size() + (seq * heads + head) * d * n];
      for (int64_t i = 0; i < d * n; ++i) state[i] = states(ids[seq], head, i / n, i % n);
      const int64_t group = head / heads_per_group * n;
      for (int64_t token = 0; token < tokens; ++token) {
        const Real step = softplus(dt(seq, token, head));
        for (int64_t j = 0; j < decays; ++j) decay[j] = exp(step * a(head, j));
        for (int64_t i = 0; i < d; ++i) {
          const Real input = x(seq, token, head * d + i) * step;
          Real& sum = y[((seq * tokens + token) * heads + head) * d + i];
          for (int64_t j = 0; j < n; ++j) {
            Real& element = state[i * n + j];
            element = element * decay[j % decays] + b(seq, token, group + j) * input;
            sum += element * c(seq, token, group + j);
          }
        }
      }
    }
  }
}
