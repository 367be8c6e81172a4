#include "kernels/common/dims.hpp"

namespace kernels {
namespace {

// Returns the dim that broadcasting lines up with `axis` of a shape of `rank`, or 1 if there is
// none.
int64_t aligned_dim(Ints dims, int64_t axis, int64_t rank) {
  const int64_t own_axis = axis - (rank - dims.size());
  return own_axis < 0 ? 1 : dims[own_axis];
}

}  // namespace

int64_t product(Ints dims) {
  // Look for a zero first, since the other dims of an empty tensor may overflow when multiplied.
  for (const int64_t dim : dims) {
    if (dim == 0) return 0;
  }
  int64_t result = 1;
  for (const int64_t dim : dims) result *= dim;
  return result;
}

bool equal(Ints left, Ints right) {
  if (left.size() != right.size()) return false;
  for (int64_t axis = 0; axis < left.size(); ++axis) {
    if (left[axis] != right[axis]) return false;
  }
  return true;
}

int64_t checked_axis(Call& call, int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank) call.reject("the axis is out of range");
  return axis < 0 ? axis + rank : axis;
}

Dims broadcast(Call& call, Ints left, Ints right) {
  const int64_t rank = left.size() > right.size() ? left.size() : right.size();
  Dims result;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const int64_t left_dim = aligned_dim(left, axis, rank);
    const int64_t right_dim = aligned_dim(right, axis, rank);
    if (left_dim != right_dim && left_dim != 1 && right_dim != 1) {
      call.reject("the shapes cannot be broadcast together");
    }
    result.append(left_dim == 1 ? right_dim : left_dim);
  }
  return result;
}

void Walk::append(int64_t extent, int64_t stride) {
  if (extent == 1) return;
  Loop& outer = loops_[last_];
  if (outer.extent == 1 || outer.stride == extent * stride) {
    outer = {outer.extent * extent, stride};
  } else {
    loops_[++last_] = {extent, stride};
  }
}

Walk broadcast_walk(Ints source, Ints target) {
  Walk walk;
  if (product(target) == 0) return walk;
  int64_t stride = product(source);
  for (int64_t axis = 0; axis < target.size(); ++axis) {
    const int64_t dim = aligned_dim(source, axis, target.size());
    stride /= dim;
    walk.append(target[axis], dim == 1 ? 0 : stride);
  }
  return walk;
}

}  // namespace kernels
