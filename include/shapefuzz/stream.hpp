// Defines Stream, for testing a CUDA launcher that takes a stream.
//
//   SHAPEFUZZ_KERNEL(my_neg, "Neg(x: f32[n]) -> y") {
//     neg(call.in<float>("x"), call.out<float>("y"), call["n"], shapefuzz::Stream(call));
//   }
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace shapefuzz {

// A non-blocking stream that is in use, as a caller's is. It reads the call's outputs when it is
// made, and again when it is destroyed. So any work on them that is not ordered within the stream
// is a race, as with a kernel that is launched in the default stream.
class Stream {
 public:
  [[gnu::always_inline]] explicit Stream(Call& call) : call_(call) {
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    read_outputs();
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  [[gnu::always_inline]] ~Stream() {
    read_outputs();
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  operator cudaStream_t() const { return stream_; }

 private:
  // The start of a larger output shows a race just as well.
  static constexpr std::int64_t max_bytes = std::int64_t{1} << 27;

  [[gnu::always_inline]] void read_outputs() {
    for (int index = 0; index < call_.output_count(); ++index) {
      const TensorView& output = call_.output(index);
      if (output.elements == 0) continue;
      std::int64_t span = 1;
      for (int dim = 0; dim < static_cast<int>(output.shape.size()); ++dim)
        span += (output.shape[dim] - 1) * output.strides[dim];
      const std::int64_t bytes =
          std::min<std::int64_t>(span * info_of(output.dtype).bits / 8, max_bytes);
      void* copy = nullptr;
      cudaMallocAsync(&copy, bytes, stream_);
      cudaMemcpyAsync(copy, output.data, bytes, cudaMemcpyDeviceToDevice, stream_);
      cudaFreeAsync(copy, stream_);
    }
  }

  Call& call_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace shapefuzz
