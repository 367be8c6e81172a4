// The host's part of IndexPut, which turns index tensors and masks into a list of slices of x.
#pragma once

#include <vector>

#include "kernels/common/dims.hpp"

namespace kernels {

struct IndexPutPlan {
  std::vector<int64_t> slice_offsets;
  int64_t slice_length = 0;
  Walk values;  // Over [slices, slice_length].
};

// x is the call's first input and the values are its last.
std::vector<TensorView> index_tensors(Call& call);

// `indices` are the call's index tensors, in host memory. Rejects an invalid call.
IndexPutPlan plan_index_put(Call& call, const std::vector<TensorView>& indices);

// Rejects a call that is invalid whatever its tensors hold.
void check_index_put_shapes(Call& call);

}  // namespace kernels
