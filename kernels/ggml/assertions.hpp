// Catches ggml's assertions. ggml returns no errors: it refuses a call by asserting, which would
// end the process.
#pragma once

#include <shapefuzz/call.hpp>

namespace kernels::ggml {

// While this object lives, a failed assertion throws out of ggml, and declines or rejects the call.
// Use it only for single-threaded work, since an exception cannot leave ggml's thread pool.
class CatchAssertions {
 public:
  explicit CatchAssertions(shapefuzz::Call& call);
  CatchAssertions(const CatchAssertions&) = delete;
  CatchAssertions& operator=(const CatchAssertions&) = delete;
  ~CatchAssertions();
};

}  // namespace kernels::ggml
