// Gives guarded memory to what MXNet allocates itself: arrays, hidden outputs and scratch space.
// oneDNN's own buffers are out of reach, and have only the checks of ASan's allocator.
#pragma once

namespace kernels::mxnet {

// Frees MXNet's scratch space at the end of a call, so that each call gets only as much as it asks
// for. MXNet would keep and only ever enlarge it, which would hide most overruns.
struct FreshScratch {
  FreshScratch() = default;
  FreshScratch(const FreshScratch&) = delete;
  FreshScratch& operator=(const FreshScratch&) = delete;
  ~FreshScratch();
};

}  // namespace kernels::mxnet
