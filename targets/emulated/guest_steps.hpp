// Builds a guest, which is a static program for another CPU that holds the user's kernels.
#pragma once

#include "targets/toolchain/build.hpp"

namespace shapefuzz {

// Returns the flags that make clang compile and link for this CPU. The user's follow them, and win.
Flags flags_for(const EmulatedCpu& cpu);

// The checks of UBSan that a guest has. Arm and RISC-V load vectors from any address.
inline constexpr const char* guest_checks = "-fsanitize=undefined,float-cast-overflow";
inline constexpr const char* guest_checks_left_out =
    "-fno-sanitize=alignment,object-size,vptr,function";

// Throws Error, and says what to install, if a tool is missing.
void require_tools_for(const EmulatedCpu& cpu);

// Returns the program.
Path build_guest(const Installation& installation, const EmulatedCpu& cpu,
                 BuildArguments arguments);

}  // namespace shapefuzz
