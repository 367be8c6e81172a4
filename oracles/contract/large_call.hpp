// Works out the tensors that a kernel gets for a large case. core/case/large.hpp explains those.
#pragma once

#include "core/case/large.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Returns nothing if the case cannot be enlarged as its variants ask, within the signature and the
// limits. The case must otherwise be within the signature.
std::optional<LargeCall> large_call_of(const Contract& contract, const Case& c);

// Returns the least value that the signature's steps allow the stretched symbol, from `wanted` up.
int64_t stretched_size_from(const Contract& contract, const Case& c, int64_t wanted);

// Returns the distance between the sizes that a large case may have.
int64_t size_step_of(const Contract& contract, const Case& c);

// Returns the ordinary case that a stretched one would be if its symbol were `size`, or nothing if
// the signature rules that out.
std::optional<Case> written_out(const Contract& contract, const Case& c, int64_t size);

}  // namespace shapefuzz
