#include "targets/toolchain/instrumentation.hpp"

#include <fmt/core.h>

namespace shapefuzz {

Flags sanitizers(const Toolchain& toolchain) {
  if (toolchain.sanitizer == Sanitizer::memory) return {"-fsanitize=memory"};
  // Filling locals with a pattern makes a read of an uninitialized variable repeatable.
  const Flags pattern = {"-ftrivial-auto-var-init=pattern"};
  if (toolchain.sanitizer == Sanitizer::thread) return pattern + Flags{"-fsanitize=thread"};
  // vptr and function would need type information from every library that a kernel calls.
  return pattern + Flags{"-fsanitize=address,undefined,float-cast-overflow",
                         "-fno-sanitize=vptr,function", "-fno-sanitize-recover=all"};
}

Flags line_counters(const Toolchain& toolchain) {
  if (!toolchain.counts_lines) return {};
  // The default file is /dev/null, or a worker that only lists kernels would leave a
  // default.profraw.
  return {"-fprofile-instr-generate=/dev/null", "-fcoverage-mapping", "-mllvm",
          "-runtime-counter-relocation"};
}

std::vector<Copy> copies_for(const Toolchain& toolchain) {
  if (toolchain.has_one_copy) return {Copy::plain};
  return {Copy::plain, Copy::traced};
}

bool traces(const Toolchain& toolchain, Copy copy) {
  return copy == Copy::traced || toolchain.has_one_copy;
}

Flags instrumentation(const Toolchain& toolchain, Copy copy) {
  const std::string coverage = "-fsanitize-coverage=inline-8bit-counters,pc-table";
  // The traced copy needs no-prune, since pruning skips a loop's exit test, which is where a kernel
  // compares its tile size with a dim.
  return code_generation + sanitizers(toolchain) + line_counters(toolchain) +
         Flags{traces(toolchain, copy) ? coverage + ",trace-cmp,no-prune" : coverage};
}

Flags comparison_wrappers() {
  Flags flags;
  for (const char* hook : {"cmp1", "cmp2", "cmp4", "cmp8", "const_cmp1", "const_cmp2", "const_cmp4",
                           "const_cmp8", "switch"}) {
    flags.push_back(fmt::format("-Wl,--wrap=__sanitizer_cov_trace_{}", hook));
  }
  return flags;
}

// A worker loads both copies, so each must call its own functions. Lazy binding lets a file mention
// functions that its kernels never reach, as in a main() of its own.
Command link_start(const Toolchain& toolchain) {
  if (toolchain.uses_gcc)
    return {"g++", "-shared", "-Wl,-Bsymbolic", "-Wl,-z,lazy",
            "-Wl,--wrap=__sanitizer_cov_trace_pc"};
  return {toolchain.clang,  "--ld-path=" + toolchain.linker.string(),
          "-shared",        "-Qunused-arguments",
          "-Wl,-Bsymbolic", "-Wl,-z,lazy"};
}

Path file_of(const Path& folder, const char* part, Copy copy, const char* extension) {
  return folder / fmt::format("{}{}.{}", part, copy == Copy::traced ? ".traced" : "", extension);
}

Stage host_objects(const Toolchain& toolchain, const Command& compiler, const Flags& user_flags,
                   const Path& folder) {
  Stage stage;
  for (const Copy copy : copies_for(toolchain)) {
    stage.push_back(
        compiler + instrumentation(toolchain, copy) + user_flags +
        Flags{"-c", "-x", "ir", folder / "host.bc", "-o", file_of(folder, "host", copy, "o")});
  }
  return stage;
}

}  // namespace shapefuzz
