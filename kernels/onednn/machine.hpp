// Finds the instruction sets, threading and types that this CPU and this build of oneDNN offer.
#pragma once

#include "kernels/onednn/spelled.hpp"

namespace kernels::onednn {

// Returns the signature text for the variants that every target has: `threads` and `dnnl_isa`.
std::string machine_variants();
// Returns the signature text for the float types that primitives can compute in on this CPU.
// Reorders take every type on any CPU.
std::string float_types();

// The first applies the case's machine variants, and the second writes reproducer code that does.
void set_up_machine(Call& call);
void write_machine(Call& call, shapefuzz::NativeCall& source);

}  // namespace kernels::onednn
