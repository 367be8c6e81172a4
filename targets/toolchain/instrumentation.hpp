// Chooses the flags that instrument and link each copy of a module, for CPU and CUDA sources alike.
// steps.hpp says what the copies are for.
#pragma once

#include <cstdint>
#include <vector>

#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

inline Flags operator+(Flags flags, const Flags& more) {
  append(flags, more);
  return flags;
}

enum class Copy : std::uint8_t { plain, traced };

std::vector<Copy> copies_for(const Toolchain& toolchain);
// Returns whether this copy reports its comparisons.
bool traces(const Toolchain& toolchain, Copy copy);
// Names one of a copy's files, such as host.traced.o.
Path file_of(const Path& folder, const char* part, Copy copy, const char* extension);

// This uses -O1 because sanitizers see only what the optimiser leaves, and -O2 merges more accesses
// and source lines.
inline const Flags code_generation = {
    "-O1", "-g", "-fPIC", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",

    // Otherwise clang deletes an endless loop that has no side effects.
    "-fno-finite-loops",

    // Steps are given flags that are meant for other steps.
    "-Qunused-arguments"};

inline const Flags stop_at_bitcode = {"-emit-llvm", "-Xclang", "-disable-llvm-passes"};

Flags sanitizers(const Toolchain& toolchain);
// Returns the flags for line coverage. The counters are memory-mapped to their file, so they
// survive a worker's crash.
Flags line_counters(const Toolchain& toolchain);
// Returns the flags that turn bitcode into one copy's object.
Flags instrumentation(const Toolchain& toolchain, Copy copy);
// Returns the commands that make each copy's object from the folder's host.bc.
Stage host_objects(const Toolchain& toolchain, const Command& compiler, const Flags& user_flags,
                   const Path& folder);

// Returns the linker, and the flags that every link has.
Command link_start(const Toolchain& toolchain);
// Returns link flags that route traced comparisons through the worker, which collects their
// constants before it passes them on to libFuzzer.
Flags comparison_wrappers();
// The worker reads the plain copy's coverage counters itself, so their registration is wrapped.
inline constexpr const char* counters_wrapper = "-Wl,--wrap=__sanitizer_cov_8bit_counters_init";

}  // namespace shapefuzz
