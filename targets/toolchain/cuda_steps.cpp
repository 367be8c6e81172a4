#include "targets/toolchain/cuda_steps.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "support/text/shell_text.hpp"

namespace shapefuzz {
namespace {

// Clang's driver silently drops -fsanitize for device code, so these go straight to the front end,
// which needs each check named. The simulator itself checks alignment and null pointers.
constexpr const char* device_checks =
    "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero,unreachable,return,"
    "array-bounds";

}  // namespace

CudaSteps::CudaSteps(Toolchain toolchain, Path source, Flags user_flags)
    : toolchain_(std::move(toolchain)),
      source_(std::move(source)),
      user_flags_(std::move(user_flags)) {}

Command CudaSteps::front_end(const Path& bitcode, const Path& depfile) const {
  return compile_source({"--cuda-device-only", "--cuda-noopt-device-debug",
                         "-ftrivial-auto-var-init=pattern", "-fno-strict-aliasing", "-Xclang",
                         "-disable-llvm-passes", "-Xclang", device_checks, "-emit-llvm",
                         // The lowering tool knows the end of an `if` by its block's name.
                         "-fno-discard-value-names"},
                        bitcode, depfile);
}

Command CudaSteps::lower(const Path& bitcode, const Path& lowered,
                         const Flags& allowed_races) const {
  Command command = {toolchain_.installation.library_folder() / "shapefuzz-lower", bitcode, lowered,
                     unit_symbol()};
  append(command, allowed_races);
  return command;
}

Command CudaSteps::device_object(const Path& lowered, const Path& object,
                                 const Flags& instrumentation) const {
  Command command = {toolchain_.clang, "-O1", "-g", "-fPIC", "-Wno-unused-command-line-argument"};
  append(command, instrumentation);
  // The simulator recognises a thread's locals by their stack addresses, so ASan must not move them
  // to a fake stack.
  append(command,
         {"-fsanitize-address-use-after-return=never", "-c", "-x", "ir", lowered, "-o", object});
  return command;
}

Command CudaSteps::host_object(const Path& object, const Path& depfile,
                               const Flags& instrumentation) const {
  // Clang registers a file's kernels only if it has a GPU binary to embed, however empty.
  Flags flags = {"--cuda-host-only",         "-fPIC",   "-Xclang",
                 "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};
  append(flags, instrumentation);
  return compile_source(flags, object, depfile);
}

Command CudaSteps::compile_source(const Flags& step_flags, const Path& output,
                                  const Path& depfile) const {
  const Path headers = toolchain_.installation.library_folder() / "cuda-include";
  Command command = {toolchain_.clang, "-std=c++20", "-O1", "-g", "-fno-finite-loops"};
  append(command,
         {"--cuda-path=" + toolchain_.cuda_root.string(), "--cuda-gpu-arch=sm_80",
          "-Wno-unknown-cuda-version", "-D_NV_RSQRT_SPECIFIER=", "-D__CUDA_ARCH_LIST__=800"});
  // nvcc at most warns of these.
  append(command, {"-Wno-register", "-Wno-c++11-narrowing", "-Wno-invalid-constexpr",
                   "-Wno-reserved-user-defined-literal", "-Wno-enum-constexpr-conversion",
                   "-Wno-unknown-warning-option"});
  append(command, cuda_header_arguments(toolchain_.cuda_root));
  append(command, {"-idirafter", headers});
  // Name the prelude without its path: clang pastes the name between double quotes, and the path
  // may contain one.
  append(command,
         {"-include", "shapefuzz_cuda_prelude.h", "-DSHAPEFUZZ_CUDA_UNIT=" + unit_symbol()});
  append(command,
         {"-Xclang", "-fsanitize-ignorelist=" + (headers / "toolkit_sources.txt").string()});
  append(command, {"-I", toolchain_.installation.include_folder()});
  append(command, step_flags);
  append(command, user_flags_);
  append(command, {"-MD", "-MF", depfile, "-c", "-x", "cuda", source_, "-o", output});
  return command;
}

// Returns the symbol by which the host object finds its device object. It is unique to this source
// and its flags, so kernels in different files may share a name.
std::string CudaSteps::unit_symbol() const {
  const std::string identity = source_.string() + shell_text(user_flags_);
  return fmt::format("shapefuzz_cuda_unit_{:x}", std::hash<std::string>{}(identity));
}

Flags cuda_header_arguments(const Path& cuda_root) {
  // These are searched before the system's folders, which may have another toolkit's headers.
  return {"-isystem", cuda_root / "include", "-isystem", cuda_root / "include/cccl"};
}

Flags cuda_link_arguments(const Installation& installation, bool is_bundled) {
  const std::string folder = installation.library_folder();
  return {"-L" + folder, "-lshapefuzz_cudasim", "-Xlinker",
          "-rpath=" + (is_bundled ? "$ORIGIN/.." : folder)};
}

}  // namespace shapefuzz
