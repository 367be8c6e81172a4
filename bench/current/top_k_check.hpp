// The check that the tests of vLLM's and SGLang's top-k kernels share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>

// The row's `k` indices count from `start`, come in any order, and are padded with -1.
template <class Call>
static void expect_best(Call& call, int64_t k, int64_t row, int64_t start, int64_t length) {
  const auto score = call.in("score");
  const auto indices = call.out_integers("indices");
  std::set<int64_t> chosen;
  double least = INFINITY;
  for (int64_t i = 0; i < k; ++i) {
    const int64_t index = indices(row, i);
    call.expect(i < length ? index >= 0 && index < length : index == -1, "indices are in range");
    if (index < 0) continue;
    call.expect(chosen.insert(index).second, "no index is repeated");
    least = std::min(least, score(row, start + index).value());
  }
  for (int64_t i = 0; i < length; ++i)
    call.expect(chosen.contains(i) || score(row, start + i).value() <= least,
                "no better score is left out");
}
