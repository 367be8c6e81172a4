// Holds the error that cudaGetLastError returns. The simulator returns only errors that a correct
// program may meet, such as running out of memory. It reports misuse of the API as a fault, whether
// or not the caller would have checked.
#pragma once

#include <cuda_runtime_api.h>

#include "cudasim/runtime/checks/report.hpp"

namespace shapefuzz::cudasim {

inline cudaError_t last_error = cudaSuccess;

inline cudaError_t fail(cudaError_t error) { return last_error = error; }

// Records that a call was refused, as for asking more than the device has. A correct program may
// find out its limits by trying, so this is a fault only if no launch follows to take its place.
inline void note_refusal(const Text& why, const void* site) {
  // Without a call's end, nothing would report it later.
  if (current_call.monitor == nullptr) report(Kind::launch, why, site);
  if (!refused_launch) refused_launch = {why, site};
}

}  // namespace shapefuzz::cudasim
