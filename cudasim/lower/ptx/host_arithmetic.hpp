// Emits the common PTX instructions as the host's own. That saves a call of the runtime for each,
// and lets the fuzzer see comparisons.
#pragma once

#include <vector>

#include "cudasim/lower/builder.hpp"

namespace shapefuzz::cudasim {

// Returns the result's bits, or null if the host has no such instruction.
llvm::Value* compute_on_host(Builder& ir, const Instruction& instruction,
                             const std::vector<llvm::Value*>& inputs);

// Throws UnsupportedPtx for any type but f32 and f64.
llvm::Type* host_float_type(Builder& ir, Scalar scalar);

}  // namespace shapefuzz::cudasim
