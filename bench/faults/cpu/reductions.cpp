// Reductions, scans and selections.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// Calls `reduce(row of x, cols)` for each element of y.
template <class In, class Out, class Reduce>
void reduce_rows(shapefuzz::Call& call, Reduce reduce) {
  const In* x = call.in<In>("x");
  Out* y = call.out<Out>("y");
  const int64_t cols = call["cols"];
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row)
    y[row] = reduce(x + row * cols, cols);
}

template <class T>
float pairwise_sum(const T* x, int64_t count, int64_t stride = 1) {
  if (count > 4) {
    return pairwise_sum(x, count / 2, stride) +
           pairwise_sum(x + count / 2 * stride, count - count / 2, stride);
  }
  float sum = 0;
  for (int64_t at = 0; at < count; ++at) sum += x[at * stride];
  return sum;
}

// The fault: the sum is kept in f16.
FAULT_PAIR(sum_half_accumulator, precision, numerical, "x[1, 3]",
           "ReduceSum(x: f16[rows, cols], axes=[1]) -> y") {
  reduce_rows<Half, Half>(call, [](const Half* x, int64_t cols) {
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      sum += x[col];
      if (is_faulty) sum = Half(sum);
    }
    return Half(sum);
  });
}

// The fault: a long row is summed in parts, whose sums are stored as bf16.
FAULT_PAIR(mean_narrow_partial_sums, precision, numerical, "x[1, 129]",
           "ReduceMean(x: bf16[rows, cols], axes=[1]) -> y where cols > 0") {
  reduce_rows<BFloat16, BFloat16>(call, [](const BFloat16* x, int64_t cols) {
    constexpr int64_t part = 128;
    const float inverse = 1 / static_cast<float>(cols);
    if (cols <= part) return pairwise_sum(x, cols) * inverse;
    float sum = 0;
    for (int64_t start = 0; start < cols; start += part) {
      const float partial = pairwise_sum(x + start, smaller(part, cols - start));
      sum += is_faulty ? float{BFloat16(partial)} : partial;
    }
    return sum * inverse;
  });
}

// The fault: the root of an f64 sum is taken in f32.
FAULT_PAIR(l2_single_precision_root, precision, numerical, "x[1, 1]",
           "ReduceL2(x: f64[rows, cols] in -1000000..1000000, axes=[1]) -> y") {
  reduce_rows<double, double>(call, [](const double* x, int64_t cols) -> double {
    double sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum = std::fma(x[col], x[col], sum);
    return is_faulty ? std::sqrt(static_cast<float>(sum)) : std::sqrt(sum);
  });
}

// The fault: the lanes keep NaN, but their merging drops it.
FAULT_PAIR(max_merges_lanes_without_nan, nan_inf, numerical, "x[1, 4]",
           "ReduceMax(x: f32[rows, cols], axes=[1]) -> y") {
  reduce_rows<float, float>(call, [](const float* x, int64_t cols) {
    float lanes[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    int64_t col = 0;
    for (; col < cols / 4 * 4; ++col) lanes[col % 4] = maximum(lanes[col % 4], x[col]);
    float top = -INFINITY;
    for (const float lane : lanes) top = is_faulty ? std::fmax(top, lane) : maximum(top, lane);
    for (; col < cols; ++col) top = maximum(top, x[col]);
    return top;
  });
}

// The fault: an exclusive sum is the inclusive one less the element, which may have swamped it.
FAULT_PAIR(cumsum_exclusive_by_subtraction, precision, numerical, "x[2]",
           "CumSum(x: f32[n] finite, axis=0, exclusive=0|1) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const bool is_exclusive = call.attr("exclusive") != 0;
  float sum = 0;
  for (int64_t at = 0, n = call["n"]; at < n; ++at) {
    const float before = sum;
    sum += x[at];
    y[at] = !is_exclusive ? sum : is_faulty ? sum - x[at] : before;
  }
}

// The fault: the minimum starts from the first element, which an empty row lacks.
FAULT_PAIR(min_of_empty_row, zero_size_dim, structural, "x[1, 0]",
           "ReduceMin(x: i32[rows, cols], axes=[1]) -> y") {
  reduce_rows<int32_t, int32_t>(call, [](const int32_t* x, int64_t cols) {
    int64_t lowest = is_faulty ? x[0] : INT32_MAX;
    for (int64_t col = 0; col < cols; ++col) lowest = smaller(lowest, x[col]);
    return lowest;
  });
}

// The fault: the sum has 32 bits, as when std::accumulate is started from a plain 0.
FAULT_PAIR(sum_int_accumulator, index_overflow, structural, "x[1, 1]",
           "ReduceSum(x: i64[rows, cols], axes=[1]) -> y") {
  reduce_rows<int64_t, int64_t>(call, [](const int64_t* x, int64_t cols) {
    int64_t sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      sum += x[col];
      if (is_faulty) sum = static_cast<int32_t>(sum);
    }
    return sum;
  });
}

// The fault: a row's offset is kept in 16 bits, which stand in here for 32.
FAULT_PAIR(column_sums_short_offset, index_overflow, structural, "x[65537, 1]",
           "ReduceSum(x: i32[rows, cols] in -100..100, axes=[0]) -> y") {
  const int32_t* x = call.in<int32_t>("x");
  int32_t* y = call.out<int32_t>("y");
  const int64_t cols = call["cols"];
  for (int64_t col = 0; col < cols; ++col) y[col] = 0;
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    const int64_t offset = is_faulty ? static_cast<uint16_t>(row * cols) : row * cols;
    for (int64_t col = 0; col < cols; ++col) y[col] += x[offset + col];
  }
}

// The fault: rows whose own elements are adjacent are taken to be adjacent to each other.
FAULT_PAIR(sum_padded_rows, strides, structural, "x[2, 1]",
           "ReduceSum(x: f32[rows, cols] strided, axes=[0, 1]) -> y") {
  const float* x = call.in<float>("x");
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  const shapefuzz::Ints strides = call.tensor("x").strides;
  float sum = 0;
  if (strides[1] == 1 && (is_faulty || strides[0] == cols)) {
    sum = pairwise_sum(x, rows * cols);
  } else {
    for (int64_t row = 0; row < rows && cols > 0; ++row)
      sum += pairwise_sum(x + row * strides[0], cols, strides[1]);
  }
  *call.out<float>("y") = sum;
}

// The fault: of equal maxima, the lowest lane's is taken, and not the one with the lowest index.
FAULT_PAIR(argmax_tie_between_lanes, vector_tail, structural, "x[1, 9]",
           "ArgMax(x: i8[rows, cols], axis=1) -> y where cols > 0") {
  reduce_rows<int8_t, int64_t>(call, [](const int8_t* x, int64_t cols) {
    int64_t best = 0;
    for (int64_t lane = 0; lane < smaller(8, cols); ++lane) {
      int64_t own = lane;
      for (int64_t col = lane; col < cols; col += 8) own = x[col] > x[own] ? col : own;
      if (x[own] > x[best] || (!is_faulty && x[own] == x[best] && own < best) || lane == 0)
        best = own;
    }
    return best;
  });
}

// The fault: the axis is made positive for its own length, but not where the others are split.
FAULT_PAIR(argmin_negative_axis, negative_axis, structural, "x[2]",
           "ArgMin(x: i32[...], axis=*, keepdims=*) -> y") {
  const shapefuzz::Ints shape = call.shape("x");
  const int64_t given = call.attr("axis");
  const int64_t axis = is_faulty || given >= 0 ? given : given + shape.size();
  const int64_t length = call.dim("x", given);
  int64_t outer = 1;
  int64_t inner = 1;
  for (int64_t other = 0; other < shape.size(); ++other) {
    if (other != axis) (other < axis ? outer : inner) *= shape[other];
  }
  const int32_t* x = call.in<int32_t>("x");
  int64_t* y = call.out<int64_t>("y");
  for (int64_t line = 0; line < outer * inner; ++line) {
    const int32_t* first = x + line / inner * length * inner + line % inner;
    int64_t best = 0;
    for (int64_t at = 1; at < length; ++at)
      best = first[at * inner] < first[best * inner] ? at : best;
    y[line] = best;
  }
}

// The fault: the tournament has a power of two of leaves, but room for a multiple of 32.
FAULT_PAIR(topk_tournament_workspace, shared_memory, structural, "x[65]",
           "TopK(x: i16[n], k=[k]) -> values, indices where k > 0, k <= n") {
  const int16_t* x = call.in<int16_t>("x");
  const int64_t n = call["n"];
  int64_t leaves = 1;
  while (leaves < n) leaves *= 2;
  const Scratch<int64_t> tree(leaves + (is_faulty ? ceil_div(n, 32) * 32 : leaves));
  const auto play = [&](int64_t node) {
    const int64_t left = tree[2 * node];
    const int64_t right = tree[2 * node + 1];
    tree[node] = left < 0 || (right >= 0 && x[right] > x[left]) ? right : left;
  };
  for (int64_t leaf = 0; leaf < leaves; ++leaf) tree[leaves + leaf] = leaf < n ? leaf : -1;
  for (int64_t node = leaves - 1; node > 0; --node) play(node);
  int16_t* values = call.out<int16_t>("values");
  int64_t* indices = call.out<int64_t>("indices");
  for (int64_t place = 0, k = call["k"]; place < k; ++place) {
    indices[place] = tree[1];
    values[place] = x[indices[place]];
    tree[leaves + indices[place]] = -1;
    for (int64_t node = (leaves + indices[place]) / 2; node > 0; node /= 2) play(node);
  }
}

}  // namespace pairs
