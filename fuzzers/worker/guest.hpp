// Runs kernels that are built for another CPU. The worker keeps the generator, the oracle and the
// guarded call, and copies each call's tensors to a guest: see <shapefuzz/guest_protocol.hpp>.
#pragma once

#include "core/module/emulation.hpp"
#include "fuzzers/worker/crash_handler.hpp"

namespace shapefuzz {

// Starts the program, and registers its kernels as this process's own. Each gets the variant
// `vector_bits`, unless it has it already. Call it once in a process.
void register_kernels_of_guest(const EmulatedCpu& cpu, const std::string& program,
                               CrashHandler& handler);

}  // namespace shapefuzz
