// Provides shapes and index arithmetic for the bundled CPU and CUDA kernels, as plain structs that
// can be passed to a GPU.
#pragma once

#include <cstdint>

#include <shapefuzz/call.hpp>

#ifdef __CUDACC__
#define KERNELS_HOST_DEVICE __host__ __device__
#else
#define KERNELS_HOST_DEVICE
#endif

namespace kernels {

using shapefuzz::Call;
using shapefuzz::DType;
using shapefuzz::Ints;
using shapefuzz::TensorView;
using std::int64_t;

// This is twice the rank of any input, since Gather's output joins the dims of two tensors.
inline constexpr int max_rank = 16;

class Dims {
 public:
  Dims() = default;
  explicit Dims(Ints dims) { append(dims); }

  void append(int64_t dim) { dims_[rank_++] = dim; }
  void append(Ints dims) {
    for (const int64_t dim : dims) append(dim);
  }

  const int64_t* data() const { return dims_; }
  int64_t size() const { return rank_; }
  int64_t& operator[](int64_t axis) { return dims_[axis]; }

 private:
  int64_t dims_[max_rank] = {};
  int rank_ = 0;
};

inline Ints before(Ints dims, int64_t axis) { return {dims.data(), axis}; }
inline Ints from(Ints dims, int64_t axis) { return {dims.data() + axis, dims.size() - axis}; }

int64_t product(Ints dims);
bool equal(Ints left, Ints right);

// Counts a negative axis from the back. Rejects the call if there is no such axis.
int64_t checked_axis(Call& call, int64_t axis, int64_t rank);

// Returns the shape that NumPy's broadcasting gives. Rejects the call if the shapes do not fit.
Dims broadcast(Call& call, Ints left, Ints right);

// Maps a row-major position in some index space to an offset in a tensor.
class Walk {
 public:
  // Adds an innermost loop, and merges it with the previous one if together they have a single
  // stride.
  void append(int64_t extent, int64_t stride);

  // The innermost loop: how many positions in a row are evenly spaced, and how far apart.
  int64_t run_length() const { return loops_[last_].extent; }
  int64_t run_stride() const { return loops_[last_].stride; }

  KERNELS_HOST_DEVICE int64_t offset(int64_t position) const {
    int64_t total = 0;
    for (int loop = last_; loop > 0; --loop) {
      total += position % loops_[loop].extent * loops_[loop].stride;
      position /= loops_[loop].extent;
    }
    return total + position * loops_[0].stride;
  }

 private:
  struct Loop {
    int64_t extent = 1;
    int64_t stride = 0;
  };

  Loop loops_[max_rank];
  int last_ = 0;
};

// Returns the walk that reads a dense tensor of shape `source` as if it were broadcast to `target`.
Walk broadcast_walk(Ints source, Ints target);

}  // namespace kernels
