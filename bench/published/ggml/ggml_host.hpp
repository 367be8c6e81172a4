// Runs one operator of ggml's CUDA backend without the rest of ggml. It defines the host functions
// that operators call, so only one file of a test may include it.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>
#include <shapefuzz/stream.hpp>

#include "common.cuh"

namespace ggml_host {

// Describes a tensor of the call. ggml lists the dims last first, and has strides in bytes.
inline ggml_tensor describe(shapefuzz::Call& call, const char* name) {
  const shapefuzz::TensorView& view = call.tensor(name);
  ggml_tensor tensor{};
  tensor.type = view.dtype == shapefuzz::DType::f16   ? GGML_TYPE_F16
                : view.dtype == shapefuzz::DType::i32 ? GGML_TYPE_I32
                                                      : GGML_TYPE_F32;
  tensor.data = view.data;
  const size_t size = ggml_type_size(tensor.type);
  for (int i = 0; i < GGML_MAX_DIMS; ++i) {
    const int64_t axis = view.shape.size() - 1 - i;
    tensor.ne[i] = axis < 0 ? 1 : view.shape[axis];
    if (i == 0) {
      tensor.nb[i] = size;
    } else {
      tensor.nb[i] = axis < 0 ? tensor.nb[i - 1] * tensor.ne[i - 1] : view.strides[axis] * size;
    }
  }
  return tensor;
}

// Splits ggml's dim `i` in two. The tensor must have at most three dims.
inline ggml_tensor split(ggml_tensor tensor, int i, int64_t inner, int64_t outer) {
  for (int j = GGML_MAX_DIMS - 1; j > i + 1; --j) {
    tensor.ne[j] = tensor.ne[j - 1];
    tensor.nb[j] = tensor.nb[j - 1];
  }
  tensor.ne[i] = inner;
  tensor.ne[i + 1] = outer;
  tensor.nb[i + 1] = tensor.nb[i] * inner;
  return tensor;
}

// One word of an operator's parameters.
struct Parameter {
  Parameter(int64_t number) : bits(static_cast<int32_t>(number)) {}
  Parameter(int number) : bits(number) {}
  Parameter(float number) { std::memcpy(&bits, &number, sizeof bits); }
  int32_t bits;
};

// Computes `dst` in a stream of its own. A source that is left out is null.
inline void run(shapefuzz::Call& call, void (*op)(ggml_backend_cuda_context&, ggml_tensor*),
                ggml_tensor dst, std::initializer_list<ggml_tensor*> sources,
                const std::vector<Parameter>& parameters = {}) {
  std::copy(sources.begin(), sources.end(), dst.src);
  for (size_t i = 0; i < parameters.size(); ++i) dst.op_params[i] = parameters[i].bits;
  const shapefuzz::Stream stream(call);
  ggml_backend_cuda_context context(0);
  context.streams[0][0] = stream;
  op(context, &dst);
}

// Gives each request a block of its own, with the exact size.
struct Pool : ggml_cuda_pool {
  void* alloc(size_t size, size_t* actual_size) override {
    void* block = nullptr;
    CUDA_CHECK(cudaMalloc(&block, size));
    *actual_size = size;
    return block;
  }
  void free(void* block, size_t) override {
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaFree(block));
  }
};

template <class Device>
void describe_device(Device& device) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  device.cc = 100 * properties.major + 10 * properties.minor;
  device.nsm = properties.multiProcessorCount;
  device.smpb = properties.sharedMemPerBlock;
  device.smpbo = properties.sharedMemPerBlockOptin;
  device.warp_size = properties.warpSize;
  if constexpr (requires { device.supports_cooperative_launch; })
    device.supports_cooperative_launch = properties.cooperativeLaunch;
}

}  // namespace ggml_host

size_t ggml_type_size(ggml_type type) { return type == GGML_TYPE_F16 ? 2 : 4; }
size_t ggml_element_size(const ggml_tensor* tensor) { return ggml_type_size(tensor->type); }
int64_t ggml_nrows(const ggml_tensor* tensor) {
  return tensor->ne[1] * tensor->ne[2] * tensor->ne[3];
}
int64_t ggml_nelements(const ggml_tensor* tensor) { return tensor->ne[0] * ggml_nrows(tensor); }

bool ggml_is_contiguous(const ggml_tensor* tensor) {
  size_t stride = ggml_element_size(tensor);
  for (int i = 0; i < GGML_MAX_DIMS; stride *= tensor->ne[i++])
    if (tensor->ne[i] != 1 && tensor->nb[i] != stride) return false;
  return true;
}

// The tests pass only what the backend says that it supports, so any error is a crash.
void ggml_abort(const char* file, int line, const char* format, ...) {
  std::fprintf(stderr, "%s:%d: ", file, line);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
  std::abort();
}

void ggml_cuda_error(const char* statement, const char*, const char* file, int line,
                     const char* message) {
  ggml_abort(file, line, "%s: %s", statement, message);
}

void ggml_cuda_set_device(int) {}
int ggml_cuda_get_device() { return 0; }

const ggml_cuda_device_info& ggml_cuda_info() {
  static const ggml_cuda_device_info info = [] {
    ggml_cuda_device_info one{};
    one.device_count = 1;
    ggml_host::describe_device(one.devices[0]);
    return one;
  }();
  return info;
}

ggml_backend_cuda_context::~ggml_backend_cuda_context() {}
