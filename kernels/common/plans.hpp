// Does the host's part of each bundled kernel, for both CPU and CUDA. A `plan_*` function checks
// shapes and attributes, rejects the call if they are invalid, and returns the loop bounds. None
// reads a tensor's elements.
#pragma once

#include "kernels/common/dims.hpp"
#include "kernels/common/indices.hpp"

namespace kernels {

// Views a tensor as [steps, batch, ...], or [batch, steps, ...] if it is not time-major. A row is
// everything after those two dims, and rows are numbered in memory order.
struct SequencePlan {
  int64_t steps = 0;
  int64_t batch = 0;
  int64_t row_length = 0;
  bool time_major = true;
  Indices lengths;

  KERNELS_HOST_DEVICE int64_t step_of(int64_t row) const {
    return time_major ? row / batch : row % steps;
  }
  KERNELS_HOST_DEVICE int64_t sequence_of(int64_t row) const {
    return time_major ? row % batch : row / steps;
  }
  KERNELS_HOST_DEVICE int64_t row_at(int64_t step, int64_t sequence) const {
    return time_major ? step * batch + sequence : sequence * steps + step;
  }
  KERNELS_HOST_DEVICE int64_t length_of(int64_t sequence) const {
    return lengths.is_present() ? lengths[sequence] : steps;
  }
  // Returns -1 for an empty sequence.
  KERNELS_HOST_DEVICE int64_t last_row_of(int64_t sequence) const {
    const int64_t length = length_of(sequence);
    return length == 0 ? -1 : row_at(length - 1, sequence);
  }
  KERNELS_HOST_DEVICE bool is_padding(int64_t row) const {
    return step_of(row) >= length_of(sequence_of(row));
  }
  // Returns the row that moves to `row` when each sequence is reversed. Padding stays where it is.
  KERNELS_HOST_DEVICE int64_t mirror_of(int64_t row) const {
    const int64_t sequence = sequence_of(row);
    const int64_t step = length_of(sequence) - 1 - step_of(row);
    return step < 0 ? row : row_at(step, sequence);
  }
};

// These read `x` and `lengths`. The first serves SequenceLast and SequenceMask.
SequencePlan plan_sequences(Call& call);
SequencePlan plan_sequence_reverse(Call& call);
SequencePlan plan_reverse_sequence(Call& call);

// A tensor seen as [outer, extent, inner] around one axis.
struct AxisPlan {
  int64_t axis = 0;
  int64_t outer = 0;
  int64_t extent = 0;
  int64_t inner = 0;

  // There are outer * inner lines along the axis, each with its elements `inner` apart.
  KERNELS_HOST_DEVICE int64_t start_of(int64_t line) const {
    return line / inner * extent * inner + line % inner;
  }
};

// Reads `x` and `axis`, for Gather and Softmax.
AxisPlan plan_axis(Call& call);

// Reads `x`, `shape` and `allowzero`.
Dims reshaped_dims(Call& call);

struct BroadcastPlan {
  Dims shape;
  Walk a;
  Walk b;
};

// Reads `a` and `b`.
BroadcastPlan plan_broadcast(Call& call);

// Describes a batch of products [rows, depth] x [depth, cols]. The walks give offsets in whole
// matrices.
struct MatMulPlan {
  Dims shape;
  int64_t batches = 0;
  int64_t rows = 0;
  int64_t depth = 0;
  int64_t cols = 0;
  Walk a;
  Walk b;
};

// Reads `a` and `b`.
MatMulPlan plan_matmul(Call& call);

struct ReducePlan {
  Dims shape;
  Dims kept;  // The input's shape, with 1 for each reduced axis.
};

// Reads `x`, `axes`, `keepdims` and `noop_with_empty_axes`.
ReducePlan plan_reduction(Call& call);

}  // namespace kernels
