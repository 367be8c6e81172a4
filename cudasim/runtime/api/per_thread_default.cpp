// Defines the forms of the API's functions that code calls if it is built with --default-stream
// per-thread. The toolkit's headers add a suffix to their names.

#include <cuda_runtime_api.h>

#include "cudasim/runtime/api/launch.hpp"
#include "cudasim/runtime/streams/streams.hpp"

using namespace shapefuzz::cudasim;

namespace {

template <auto Function, const char* Name, class... Arguments>
cudaError_t with_per_thread_default(Arguments... arguments) {
  const ApiCall call(Name);
  ApiCall::has_per_thread_default = true;
  return Function(arguments...);
}

template <auto Function, const char* Name, class... Arguments>
void* per_thread_form(cudaError_t (*)(Arguments...)) {
  return reinterpret_cast<void*>(&with_per_thread_default<Function, Name, Arguments...>);
}

}  // namespace

// An indirect function lets a template have a C name, without its parameters being written again.
#define SHAPEFUZZ_PER_THREAD(function, suffix)                      \
  static constexpr char name_of_##function[] = #function;           \
  extern "C" void* resolve_##function() {                           \
    return per_thread_form<function, name_of_##function>(function); \
  }                                                                 \
  extern "C" [[gnu::ifunc("resolve_" #function)]] void function##suffix();

// NOLINTBEGIN(bugprone-reserved-identifier)
SHAPEFUZZ_PER_THREAD(cudaMemcpy, _ptds)
SHAPEFUZZ_PER_THREAD(cudaMemcpyToSymbol, _ptds)
SHAPEFUZZ_PER_THREAD(cudaMemcpyFromSymbol, _ptds)
SHAPEFUZZ_PER_THREAD(cudaMemcpy2D, _ptds)
SHAPEFUZZ_PER_THREAD(cudaMemset, _ptds)
SHAPEFUZZ_PER_THREAD(cudaMemset2D, _ptds)
SHAPEFUZZ_PER_THREAD(cudaEventRecord, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaEventRecordWithFlags, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaFreeAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaGetDriverEntryPoint, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaGraphLaunch, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaGraphUpload, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaLaunchHostFunc, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaLaunchKernel, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaLaunchKernelExC, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMallocAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMallocFromPoolAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemPrefetchAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemcpy2DAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemcpyAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemset2DAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaMemsetAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamAddCallback, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamAttachMemAsync, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamBeginCapture, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamEndCapture, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamGetCaptureInfo, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamGetFlags, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamIsCapturing, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamQuery, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamSetAttribute, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamSynchronize, _ptsz)
SHAPEFUZZ_PER_THREAD(cudaStreamWaitEvent, _ptsz)
SHAPEFUZZ_PER_THREAD(__cudaLaunchKernel, _ptsz)
// NOLINTEND(bugprone-reserved-identifier)
