// The kind of target for CPU kernels that are cross-compiled, and run under qemu.
#pragma once

#include "core/module/emulation.hpp"
#include "targets/common/builder.hpp"

namespace shapefuzz {

std::unique_ptr<TargetBuilder> emulated_builder(const EmulatedCpu& cpu);

}  // namespace shapefuzz
