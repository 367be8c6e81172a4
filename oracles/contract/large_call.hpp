// Works out the tensors that a kernel gets for a large case. core/case/large.hpp explains those.
#pragma once

#include "core/case/large.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// One tensor of a large call. It has a type and a layout, and no values.
struct LargeTensor {
  Tensor outline;
  // The elements from its first to its last in memory.
  int64_t extent = 0;
  // Whether it differs from the case's own tensor.
  bool is_enlarged = false;
};

struct LargeCall {
  // By position. The entry of an input that is left out is not enlarged.
  std::vector<LargeTensor> inputs;
  std::vector<LargeTensor> outputs;
  // The largest extent of them all.
  int64_t extent = 0;
};

// Returns nothing if the case cannot be enlarged as its variants ask, within the signature and the
// limits. The case must otherwise be within the signature.
//
// This does not check that a stretched case's right outputs repeat as its inputs do.
std::optional<LargeCall> large_call_of(const Contract& contract, const Case& c);

// Returns the least value that the signature's steps allow the stretched symbol, from `wanted` up.
int64_t stretched_size_from(const Contract& contract, const Case& c, int64_t wanted);

// Returns the distance between the sizes that a large case may have.
int64_t size_step_of(const Contract& contract, const Case& c);

// Outputs above this size share most of their memory between their rows.
inline constexpr int64_t max_unshared_bytes = int64_t{1} << 28;

}  // namespace shapefuzz
