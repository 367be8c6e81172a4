#include "targets/toolchain/compile.hpp"

#include <dlfcn.h>

#include <cstring>
#include <exception>

#include "support/base/error.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/build.hpp"
#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/memory_sanitizer.hpp"

namespace shapefuzz {
namespace {

// A prebuilt library may need the newer C++ runtime that lies beside it, but a worker has the
// system's before it loads any module. Returns the newest in those folders, or nothing if the
// system's is newer.
Path newer_cxx_runtime(const std::vector<Path>& folders) {
  Dl_info ours = {};
  dladdr(reinterpret_cast<void*>(&std::terminate), &ours);
  const Path system = canonical(Path(ours.dli_fname));
  Path newest = system;
  for (const Path& folder : folders) {
    if (!exists(folder / "libstdc++.so.6")) continue;
    const Path theirs = canonical(folder / "libstdc++.so.6");
    if (strverscmp(theirs.filename().c_str(), newest.filename().c_str()) > 0) newest = theirs;
  }
  return newest == system ? Path() : newest;
}

}  // namespace

Module compile_module(const Installation& installation, const BuildArguments& arguments,
                      Instrumentation instrumentation) {
  const Toolchain toolchain = {.installation = installation,
                               .for_this_cpu = true,
                               .prefers_nvcc = instrumentation.prefers_nvcc,
                               .uses_gcc = instrumentation.uses_gcc,
                               .sanitizer = instrumentation.sanitizer,
                               .counts_lines = instrumentation.counts_lines,
                               .has_one_copy = instrumentation.has_one_copy,
                               .defers_kernels = true};
  if (arguments.has_cuda() && toolchain.sanitizer != Sanitizer::address)
    fail(
        "--sanitizer {} is for CPU kernels; the CUDA simulator finds races and unset reads by itself",
        name_of(toolchain.sanitizer));
  for (const std::string& flag : arguments.cpp_flags) {
    if (!starts_with_any(flag, {"--target", "-target"})) continue;
    fail("{} is not taken after --. For another CPU, give --target {} before it", flag,
         join(emulated_cpu_names(), " or "));
  }
  if (!arguments.has_cuda() && toolchain.prefers_nvcc) fail("--compiler nvcc needs a .cu file");
  if (toolchain.uses_gcc && (arguments.has_cuda() || toolchain.sanitizer != Sanitizer::address))
    fail("--compiler gcc is for CPU kernels under ASan");
  Build build = build_module(toolchain, user_cache_folder(), arguments);
  if (toolchain.sanitizer == Sanitizer::memory) require_all_instrumented(build);
  build.module.sanitizer = toolchain.sanitizer;
  if (const Path runtime = newer_cxx_runtime(arguments.library_folders); !runtime.empty())
    build.module.environment.push_back("LD_PRELOAD=" + runtime.string());
  return build.module;
}

std::vector<std::string> emulated_cpu_names() {
  std::vector<std::string> names;
  for (const EmulatedCpu& cpu : emulated_cpus()) names.emplace_back(cpu.name);
  return names;
}

bool is_source_file(const Path& file) { return kind_of(file) != FileKind::other; }

Path symbolizer_path() { return llvm_program("llvm-symbolizer"); }

}  // namespace shapefuzz
