// What the tests of the filtered top k share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#define SELECTION_SIZES \
  " where b > 0, n > 0, 0 < k <= 2048 typical n in 4096|32768|131072, k in 256|2048"

// The indices, less the offset, name the k largest of the row's first `length` elements, in any
// order. A row with no more than k is taken in order, and followed by -1.
template <class Call>
static void expect_selected(Call& call, int64_t row, int64_t length, int64_t offset) {
  const auto x = call.in("x");
  const auto indices = call.out_integers("indices");
  const int64_t k = call["k"];
  if (length <= k) {
    for (int64_t j = 0; j < k; ++j)
      call.expect(indices(row, j) == (j < length ? j + offset : -1), "a short row is taken whole");
    return;
  }
  std::vector<bool> taken(length);
  double least = INFINITY;
  for (int64_t j = 0; j < k; ++j) {
    const int64_t i = indices(row, j) - offset;
    call.expect(i >= 0 && i < length, "the index is in the row");
    call.expect(!taken[i], "no index comes twice");
    taken[i] = true;
    least = std::min(least, x(row, i).value());
  }
  for (int64_t i = 0; i < length; ++i)
    call.expect(taken[i] || x(row, i).value() <= least, "nothing larger is left out");
}
