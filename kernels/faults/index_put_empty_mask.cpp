// After PyTorch's index_put_, which crashed when accumulating under a mask that is all false.
// The fault: the iterator finds its first coordinates with a modulo, even by an extent of 0.

#include <algorithm>
#include <cstdint>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

// Visits positions begin..end of a [rows, cols] space, as one thread's share of a larger loop
// would.
template <class Visit>
void for_each_serially(int64_t rows, int64_t cols, int64_t begin, int64_t end, Visit visit) {
  int64_t col = begin % cols;
  int64_t row = begin / cols % rows;
  for (int64_t position = begin; position < end; ++position) {
    visit(row, col);
    if (++col == cols) {
      col = 0;
      ++row;
    }
  }
}

void add_to_masked_rows(float* y, const bool* mask, const float* values, int64_t rows,
                        int64_t cols) {
  if (rows == 0 || cols == 0) return;
  std::vector<int64_t> selected;
  for (int64_t row = 0; row < rows; ++row) {
    if (mask[row]) selected.push_back(row);
  }
  const int64_t count = std::ssize(selected);
  for_each_serially(count, cols, 0, count * cols, [&](int64_t row, int64_t col) {
    y[selected[row] * cols + col] += values[col];
  });
}

}  // namespace

SHAPEFUZZ_KERNEL(index_put_empty_mask,
                 "IndexPut(x: f32[rows, cols], mask: bool[rows], values: f32[cols], accumulate=1)"
                 " -> y") {
  std::copy_n(call.in<float>("x"), call.elements("x"), call.out<float>("y"));
  add_to_masked_rows(call.out<float>("y"), call.in<bool>("mask"), call.in<float>("values"),
                     call["rows"], call["cols"]);
}
