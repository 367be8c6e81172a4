// Does the host's part of the bundled IndexPut kernels, `x[indices] = values`: it turns index
// tensors and masks into a list of the slices of x to write.
#pragma once

#include <vector>

#include "kernels/common/dims.hpp"

namespace kernels {

struct IndexPutPlan {
  std::vector<int64_t> slice_offsets;
  int64_t slice_length = 0;
  Walk values;  // Over [slices, slice_length].
};

// Returns the inputs between x, which is the first, and the values, which are the last.
std::vector<TensorView> index_tensors(Call& call);

// `indices` are the call's index tensors, in host memory. Rejects an invalid call.
IndexPutPlan plan_index_put(Call& call, const std::vector<TensorView>& indices);

// Rejects a call that is invalid whatever its tensors hold.
void check_index_put_shapes(Call& call);

}  // namespace kernels
