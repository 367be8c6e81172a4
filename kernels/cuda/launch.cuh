// Launches that are sized to their work, and copies between host and device.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "kernels/common/dims.hpp"

namespace kernels {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;
inline constexpr int max_block_size = 256;
// Kernels loop over the work that a grid of this size leaves.
inline constexpr int max_blocks = 128;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

KERNELS_HOST_DEVICE inline int64_t divide_rounding_up(int64_t count, int64_t size) {
  return (count + size - 1) / size;
}

// Whole warps, with a thread for each item if a block can have that many.
inline unsigned block_size_for(int64_t items) {
  return items < max_block_size ? divide_rounding_up(items, warp_size) * warp_size : max_block_size;
}

template <class... Parameters, class... Arguments>
void launch_blocks(void (*kernel)(Parameters...), int64_t blocks, dim3 block,
                   const Arguments&... arguments) {
  if (blocks == 0) return;
  if (blocks > max_blocks) blocks = max_blocks;
  kernel<<<blocks, block>>>(arguments...);
  check(cudaGetLastError());
}

// For a kernel that loops from first_item() in steps of grid_size().
template <class Kernel, class... Arguments>
void launch_items(Kernel kernel, int64_t items, const Arguments&... arguments) {
  launch_blocks(kernel, divide_rounding_up(items, max_block_size), block_size_for(items),
                arguments...);
}

__device__ inline int64_t first_item() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline int64_t grid_size() { return int64_t{gridDim.x} * blockDim.x; }

inline int64_t bytes_of(const TensorView& tensor) {
  return tensor.elements * size_of(tensor.dtype);
}

inline void copy_on_device(const TensorView& source, const TensorView& destination) {
  check(cudaMemcpy(destination.data, source.data, bytes_of(source), cudaMemcpyDeviceToDevice));
}

// Indices are checked on the host, so that an invalid call is refused before anything is written.
class HostCopy {
 public:
  explicit HostCopy(const TensorView& on_device)
      : bytes_(new char[bytes_of(on_device)]), view_(on_device) {
    view_.data = bytes_.get();
    check(cudaMemcpy(view_.data, on_device.data, bytes_of(view_), cudaMemcpyDeviceToHost));
  }

  const TensorView& view() const { return view_; }

 private:
  std::unique_ptr<char[]> bytes_;
  TensorView view_;
};

}  // namespace kernels
