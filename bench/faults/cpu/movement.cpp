// Operators that move elements: by index, by length, or to another shape.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// The fault: a sequence of length 0 is skipped, padding and all.
FAULT_PAIR(reverse_skips_empty_sequence, sequence_length, structural, "x[1, 1, 1] lengths[1]",
           "ReverseSequence(x: f32[steps, batch, d], lengths: i64[batch] in 0..=steps) -> y") {
  const int64_t steps = call["steps"];
  const int64_t batch = call["batch"];
  const int64_t d = call["d"];
  const float* x = call.in<float>("x");
  const int64_t* lengths = call.in<int64_t>("lengths");
  float* y = call.out<float>("y");
  for (int64_t sequence = 0; sequence < batch; ++sequence) {
    const int64_t length = lengths[sequence];
    if (is_faulty && length == 0) continue;
    for (int64_t step = 0; step < steps; ++step) {
      const int64_t source = step < length ? length - 1 - step : step;
      std::memcpy(y + (step * batch + sequence) * d, x + (source * batch + sequence) * d,
                  d * sizeof *x);
    }
  }
}

// The fault: lengths are checked against the first dim, though time is the second.
FAULT_PAIR(mask_checks_other_axis, sequence_length, structural, "x[1, 2, 0] lengths[1]",
           "SequenceMask(x: f32[batch, steps, d], lengths: i32[batch], axis=1) -> y"
           " with validates") {
  const int64_t steps = call["steps"];
  const int64_t d = call["d"];
  const int32_t* lengths = call.in<int32_t>("lengths");
  for (int64_t sequence = 0, batch = call["batch"]; sequence < batch; ++sequence) {
    if (lengths[sequence] < 0 || lengths[sequence] > (is_faulty ? batch : steps))
      call.reject("a length is out of range");
  }
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call.elements("x"); at < size; ++at)
    y[at] = at / d % steps < lengths[at / d / steps] ? x[at] : 0;
}

// The fault: the last step's number is kept in a byte.
FAULT_PAIR(last_step_in_a_byte, sequence_length, structural, "x[257, 1, 1] lengths[1]",
           "SequenceLast(x: f16[steps, batch, d], lengths: i32[batch] in 1..=steps) -> y"
           " where steps > 0") {
  const int64_t batch = call["batch"];
  const int64_t d = call["d"];
  const Half* x = call.in<Half>("x");
  const int32_t* lengths = call.in<int32_t>("lengths");
  Half* y = call.out<Half>("y");
  for (int64_t sequence = 0; sequence < batch; ++sequence) {
    const int64_t last = lengths[sequence] - 1;
    const int64_t step = is_faulty ? static_cast<uint8_t>(last) : last;
    std::memcpy(y + sequence * d, x + (step * batch + sequence) * d, d * sizeof *x);
  }
}

// The fault: the path for rows of one element does not count a negative index from the end.
FAULT_PAIR(gather_narrow_rows, index_range, structural, "table[1, 1] ids[1]",
           "Gather(table: f32[n, d], ids: i64[k] in -n..n) -> y where n > 0") {
  const int64_t n = call["n"];
  const int64_t d = call["d"];
  const float* table = call.in<float>("table");
  const int64_t* ids = call.in<int64_t>("ids");
  float* y = call.out<float>("y");
  for (int64_t at = 0, k = call["k"]; at < k; ++at) {
    const int64_t row = ids[at] < 0 ? ids[at] + n : ids[at];
    if (d == 1) {
      y[at] = table[is_faulty ? ids[at] : row];
    } else {
      std::memcpy(y + at * d, table + row * d, d * sizeof *y);
    }
  }
}

// The fault: the check lets an index equal to the dim through.
FAULT_PAIR(gather_elements_loose_check, index_range, structural, "x[1, 0] ids[1, 1]",
           "GatherElements(x: i16[rows, n], ids: i32[rows, k], axis=1) -> y with validates") {
  const int64_t n = call["n"];
  const int64_t k = call["k"];
  const int16_t* x = call.in<int16_t>("x");
  const int32_t* ids = call.in<int32_t>("ids");
  int16_t* y = call.out<int16_t>("y");
  for (int64_t at = 0, size = call.elements("ids"); at < size; ++at) {
    const int64_t col = ids[at] < 0 ? ids[at] + n : ids[at];
    if (col < 0 || (is_faulty ? col > n : col >= n)) call.reject("an index is out of range");
    y[at] = x[at / k * n + col];
  }
}

// The fault: an index is cut to 32 bits before it is checked.
FAULT_PAIR(gather_truncated_index, index_overflow, structural, "table[1] ids[1]",
           "Gather(table: f64[n], ids: i64[k]) -> y with validates") {
  const int64_t n = call["n"];
  const double* table = call.in<double>("table");
  const int64_t* ids = call.in<int64_t>("ids");
  double* y = call.out<double>("y");
  for (int64_t at = 0, k = call["k"]; at < k; ++at) {
    const int64_t id = is_faulty ? static_cast<int32_t>(ids[at]) : ids[at];
    if (id < -n || id >= n) call.reject("an index is out of range");
    y[at] = table[id < 0 ? id + n : id];
  }
}

// The fault: four sums are read before any is stored, so equal indices among them lose updates.
FAULT_PAIR(scatter_add_conflicts, aliasing, structural, "x[1] ids[4] updates[4]",
           "ScatterElements(x: f32[n], ids: i32[k] in 0..n, updates: f32[k], reduction=add) -> y"
           " where n > 0") {
  const int64_t k = call["k"];
  const int32_t* ids = call.in<int32_t>("ids");
  const float* updates = call.in<float>("updates");
  float* y = call.out<float>("y");
  std::memcpy(y, call.in<float>("x"), call["n"] * sizeof *y);
  int64_t at = 0;
  for (; at + 4 <= k; at += 4) {
    float sums[4];
    for (int lane = 0; lane < 4; ++lane) {
      sums[lane] = y[ids[at + lane]] + updates[at + lane];
      for (int earlier = 0; earlier < lane && !is_faulty; ++earlier) {
        if (ids[at + earlier] == ids[at + lane]) sums[lane] = sums[earlier] + updates[at + lane];
      }
    }
    for (int lane = 0; lane < 4; ++lane) y[ids[at + lane]] = sums[lane];
  }
  for (; at < k; ++at) y[ids[at]] += updates[at];
}

// The fault: going backwards, the start is clamped to the dim, as it is going forwards.
FAULT_PAIR(slice_backward_start, index_range, structural, "x[2]",
           "Slice(x: i64[n], starts=[s], ends=[e], axes=[0], steps=[-1]) -> y where n > 0") {
  const int64_t* x = call.in<int64_t>("x");
  int64_t* y = call.out<int64_t>("y");
  const int64_t start = smaller(call["s"], is_faulty ? call["n"] : call["n"] - 1);
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) y[at] = x[start - at];
}

// The fault: the plan has room for six axes.
FAULT_PAIR(transpose_seven_axes, rank_extremes, structural, "x[0, 0, 0, 0, 0, 0, 0]",
           "Transpose(x: u8[...], perm=*) -> y") {
  const shapefuzz::TensorView& from = call.tensor("x");
  const shapefuzz::Ints shape = call.shape("y");
  const shapefuzz::Ints perm = call.attr_list("perm");
  const int64_t rank = shape.size();
  int64_t strides[is_faulty ? 6 : 8];
  for (int64_t axis = 0; axis < rank; ++axis)
    strides[axis] = from.strides[perm.empty() ? rank - 1 - axis : (perm[axis] + rank) % rank];
  const uint8_t* x = call.in<uint8_t>("x");
  uint8_t* y = call.out<uint8_t>("y");
  for (int64_t at = 0; at < from.elements; ++at) {
    int64_t source = 0;
    for (int64_t axis = rank - 1, rest = at; axis >= 0; rest /= shape[axis--])
      source += rest % shape[axis] * strides[axis];
    y[at] = x[source];
  }
}

// The fault: a tile's columns are cut off at the number of rows.
FAULT_PAIR(transpose_tile_edge, vector_tail, structural, "x[1, 2]",
           "Transpose(x: bf16[rows, cols]) -> y") {
  constexpr int64_t tile = 8;
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  const uint16_t* x = call.in<uint16_t>("x");
  uint16_t* y = call.out<uint16_t>("y");
  for (int64_t left = 0; left < cols; left += tile) {
    const int64_t right = smaller(left + tile, is_faulty ? rows : cols);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t col = left; col < right; ++col) y[col * rows + row] = x[row * cols + col];
    }
  }
}

// The fault: a 0 in the new shape copies the input's dim, in spite of `allowzero`.
FAULT_PAIR(reshape_ignores_allowzero, reshape_special_values, structural, "x[0, 1]",
           "Reshape(x: bool[m, n], shape=[a, b], allowzero=1) -> y") {
  const auto resolve = [&](int64_t dim, int axis) {
    return is_faulty && dim == 0 ? call.dim("x", axis) : dim;
  };
  const int64_t shape[] = {resolve(call["a"], 0), resolve(call["b"], 1)};
  call.set_shape("y", {shape, 2});
  std::memcpy(call.out<bool>("y"), call.in<bool>("x"), call.elements("x"));
}

// The fault: an index is reflected once, which is not enough where a pad is as long as the axis.
FAULT_PAIR(pad_reflects_once, pad_amounts, structural, "x[2]",
           "Pad(x: f32[n], pads=[before, after], mode=reflect) -> y where n > 1") {
  const int64_t last = call["n"] - 1;
  const int64_t before = call["before"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    int64_t source = at < before ? before - at : at - before;
    if (!is_faulty) source %= 2 * last;
    y[at] = x[source > last ? 2 * last - source : source];
  }
}

// The fault: a negative pad at the end does not shorten the copy.
FAULT_PAIR(pad_negative_end, pad_amounts, structural, "x[1]",
           "Pad(x: i32[n], pads=[before, after - 4]) -> y where n > 0, n + after >= 4") {
  const int64_t cut = is_faulty ? 0 : smaller(call.attr_list("pads")[1], 0);
  int32_t* y = call.out<int32_t>("y");
  std::memset(y, 0, call.elements("y") * sizeof *y);
  std::memcpy(y + call["before"], call.in<int32_t>("x"), (call["n"] + cut) * sizeof *y);
}

// The fault: rows that lie wholly under the diagonal are skipped, and not cleared.
FAULT_PAIR(trilu_rows_below, uninitialised_output, structural, "x[2, 1]",
           "Trilu(x: f64[rows, cols]) -> y") {
  const int64_t cols = call["cols"];
  const int64_t rows = is_faulty ? smaller(call["rows"], cols) : call["rows"];
  const double* x = call.in<double>("x");
  double* y = call.out<double>("y");
  for (int64_t at = 0; at < rows * cols; ++at) y[at] = at % cols >= at / cols ? x[at] : 0;
}

// The fault: the status of one check is overwritten by that of the next.
FAULT_PAIR(concat_overwritten_status, ignored_error_code, structural, "a[0, 0, 0] b[0, 1, 0]",
           "Concat(a: i8[m, h, w], b: i8[n, h2, w2], axis=0) -> y with validates") {
  int status = 0;
  for (int axis = 1; axis < 3 && (is_faulty || status == 0); ++axis)
    status = call.dim("a", axis) == call.dim("b", axis) ? 0 : -1;
  if (status != 0) call.reject("the other dims differ");
  int8_t* y = call.out<int8_t>("y");
  std::memcpy(y, call.in<int8_t>("a"), call.elements("a"));
  std::memcpy(y + call.elements("a"), call.in<int8_t>("b"), call.elements("b"));
}

}  // namespace pairs
