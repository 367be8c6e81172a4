// Holds the error that cudaGetLastError returns. The simulator returns only errors that a correct
// program may meet, such as running out of memory. It reports misuse of the API as a fault, whether
// or not the caller would have checked.
#pragma once

#include <cuda_runtime_api.h>

namespace shapefuzz::cudasim {

inline cudaError_t last_error = cudaSuccess;

inline cudaError_t fail(cudaError_t error) { return last_error = error; }

// Reports a fault if the stream has been destroyed.
void check_stream(cudaStream_t stream, const void* site = nullptr);

}  // namespace shapefuzz::cudasim
