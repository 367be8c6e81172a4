// The operator Sample, which draws a token by inverse transform sampling. It is kept apart from the
// kernels, so that the mutant benchmark changes only those.
#pragma once

#include <shapefuzz/shapefuzz.hpp>

SHAPEFUZZ_CHECK(Sample) {
  const auto p = call.in("p");
  const std::int64_t token = call.out_integers("token")[0];
  call.expect(token >= 0 && token < p.size(), "the token is in the vocabulary");
  Real total;
  Real before;
  for (std::int64_t i = 0; i < p.size(); ++i) {
    total += p[i];
    if (i < token) before += p[i];
  }
  if (total == 0) return;
  const Real threshold = call.in("u")[0] * total;
  call.expect(p[token] > 0, "the token is possible");
  // In a check, `==` allows for rounding, so these hold at the ends of the interval too.
  call.expect(max(before, threshold) == threshold, "the token is not too late");
  call.expect(min(before + p[token], threshold) == threshold, "the token is not too early");
}
