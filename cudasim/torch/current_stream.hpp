// Puts the work of PyTorch's own operators in its current stream, where a GPU would have it.
#pragma once

#include <c10/cuda/CUDAStream.h>

#include <cstddef>

#include "cudasim/host_access.hpp"

namespace shapefuzz::torch_device {

inline void copy_in_current_stream(void* to, const void* from, std::size_t bytes) {
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, c10::cuda::getCurrentCUDAStream());
}

// Makes what the host does in its scope one task of the current stream.
class StreamTask {
 public:
  explicit StreamTask(const char* name) { cudasim_begin_task(stream_, name); }
  StreamTask(const StreamTask&) = delete;
  StreamTask& operator=(const StreamTask&) = delete;
  ~StreamTask() { cudasim_end_task(stream_); }

 private:
  cudaStream_t stream_ = c10::cuda::getCurrentCUDAStream();
};

// Returns a handle of cuBLAS's that is set to the current stream.
void* current_blas_handle();

}  // namespace shapefuzz::torch_device
