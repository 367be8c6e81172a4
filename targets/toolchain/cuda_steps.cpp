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

CudaSteps::CudaSteps(Toolchain toolchain, Path source, BuildArguments arguments)
    : toolchain_(std::move(toolchain)),
      source_(std::move(source)),
      arguments_(std::move(arguments)),
      device_(read_device_flags(arguments_.nvcc_flags)) {}

Command CudaSteps::front_end(const Path& bitcode, const Path& depfile) const {
  return compile_source({"--cuda-device-only", "--cuda-noopt-device-debug",
                         "-ftrivial-auto-var-init=pattern", "-fno-strict-aliasing", "-Xclang",
                         "-disable-llvm-passes", "-Xclang", device_checks, "-emit-llvm",
                         // The lowering tool knows the end of an `if` by its block's name.
                         "-fno-discard-value-names"},
                        bitcode, depfile);
}

Command CudaSteps::lower(const Path& device_code, const Path& lowered) const {
  Command command = {
      toolchain_.installation.library_folder() / "shapefuzz-lower",
      device_code,
      lowered,
      unit_symbol(),
      fmt::format("--sm={}", device_.architecture_number()),
      fmt::format("--ftz={}", device_.flushes_subnormals),
      fmt::format("--approx-div={}", device_.uses_fast_math && !device_.has_precise_division),
      fmt::format("--prec-div={}", device_.has_precise_division),
      fmt::format("--prec-sqrt={}", device_.has_precise_square_root),
      fmt::format("--fmad={}", device_.contracts)};
  for (const std::string& place : arguments_.allowed_races)
    command.push_back("--allow-race=" + place);
  return command;
}

Command CudaSteps::device_object(const Path& lowered, const Path& object,
                                 const Flags& instrumentation) const {
  Command command = {toolchain_.clang, "-O1", "-g", "-fPIC", "-Wno-unused-command-line-argument"};
  // The hooks are in place by now, so only work on a thread's own arrays can be vectorized.
  append(command, {"-fvectorize", "-fslp-vectorize"});
#ifdef __x86_64__
  // Otherwise each fused multiply-add is a call.
  if (__builtin_cpu_supports("fma")) command.emplace_back("-mfma");
#endif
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

Command CudaSteps::host_object_from_nvcc(const Path& generated, const std::string& standard,
                                         const Path& object, const Flags& instrumentation) const {
  Command command = {toolchain_.clang, standard, "-w", "-Wno-register", "-Wno-c++11-narrowing"};
  append(command, prelude_flags("shapefuzz_registration.h"));
  append(command, instrumentation);
  // nvcc has already applied the flags that are for the preprocessor.
  for (const Flags& flag : group_flags(arguments_.cpp_flags)) {
    if (starts_with_any(flag[0], {"-f", "-m", "-O"})) append(command, flag);
  }
  append(command, {"-c", "-x", "c++", generated, "-o", object});
  return command;
}

Flags CudaSteps::prelude_flags(const char* header) const {
  // Name the header without its path: clang pastes the name between double quotes, and the path
  // may contain one.
  return {"-idirafter", toolchain_.installation.library_folder() / "cuda-include", "-include",
          header, "-DSHAPEFUZZ_CUDA_UNIT=" + unit_symbol()};
}

Command CudaSteps::compile_source(const Flags& step_flags, const Path& output,
                                  const Path& depfile) const {
  const Path headers = toolchain_.installation.library_folder() / "cuda-include";
  Command command = {toolchain_.clang, "-std=c++20", "-O1", "-g", "-fno-finite-loops"};
  append(command, {"--cuda-path=" + toolchain_.cuda_root.string(),
                   "--cuda-gpu-arch=sm_" + device_.architecture, "-Wno-unknown-cuda-version",
                   "-D_NV_RSQRT_SPECIFIER=",
                   fmt::format("-D__CUDA_ARCH_LIST__={}0", device_.architecture_number())});
  if (device_.uses_fast_math)
    append(command, {"-fgpu-approx-transcendentals", "-D__USE_FAST_MATH__"});
  // Clang's driver passes this flag on only for HIP.
  if (device_.has_per_thread_stream)
    append(command, {"-Xclang", "-fgpu-default-stream=per-thread"});
  // nvcc at most warns of these.
  append(command, {"-Wno-register", "-Wno-c++11-narrowing", "-Wno-invalid-constexpr",
                   "-Wno-reserved-user-defined-literal", "-Wno-enum-constexpr-conversion",
                   "-Wno-unknown-warning-option"});
  append(command, cuda_header_arguments(toolchain_.cuda_root));
  append(command, prelude_flags("shapefuzz_cuda_prelude.h"));
  append(command,
         {"-Xclang", "-fsanitize-ignorelist=" + (headers / "toolkit_sources.txt").string()});
  append(command, {"-I", toolchain_.installation.include_folder()});
  append(command, step_flags);
  command.emplace_back("-Qunused-arguments");
  append(command, arguments_.cpp_flags);
  // This only marks the operations, and the lowering tool follows nvcc's flags for them.
  append(command, {"-Xarch_device", "-ffp-contract=fast"});
  append(command, {"-MD", "-MF", depfile, "-c", "-x", "cuda", source_, "-o", output});
  return command;
}

// Returns the symbol by which the host object finds its device object. It is unique to this source
// and its flags, so kernels in different files may share a name.
std::string CudaSteps::unit_symbol() const {
  const std::string identity = source_.string() + shell_text(arguments_.cpp_flags);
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
