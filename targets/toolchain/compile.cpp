#include "targets/toolchain/compile.hpp"

#include <cstdlib>

#include "support/base/error.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/build.hpp"
#include "targets/toolchain/memory_sanitizer.hpp"

namespace shapefuzz {

Path user_cache_folder() {
  // The XDG specification says to ignore a relative path.
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && Path(cache_home).is_absolute())
    return Path(cache_home) / "shapefuzz";
  const char* home = std::getenv("HOME");
  if (home == nullptr) fail("compiled kernels need a folder: set HOME or XDG_CACHE_HOME");
  return Path(home) / ".cache/shapefuzz";
}

Module compile_module(const Installation& installation, const std::vector<Path>& files,
                      const std::vector<std::string>& user_flags, Instrumentation instrumentation) {
  const Toolchain toolchain = {.installation = installation,
                               .for_this_cpu = true,
                               .prefers_nvcc = instrumentation.prefers_nvcc,
                               .sanitizer = instrumentation.sanitizer,
                               .counts_lines = instrumentation.counts_lines};
  const BuildArguments arguments = sort_arguments(files, user_flags);
  if (arguments.has_cuda() && toolchain.sanitizer != Sanitizer::address)
    fail(
        "--sanitizer {} is for CPU kernels; the CUDA simulator finds races and unset reads by itself",
        name_of(toolchain.sanitizer));
  if (!arguments.has_cuda() && toolchain.prefers_nvcc) fail("--compiler nvcc needs a .cu file");
  Build build = build_module(toolchain, user_cache_folder(), arguments);
  if (toolchain.sanitizer == Sanitizer::memory) require_all_instrumented(build);
  build.module.sanitizer = toolchain.sanitizer;
  return build.module;
}

bool is_source_file(const Path& file) { return kind_of(file) != FileKind::other; }

Path symbolizer_path() { return llvm_program("llvm-symbolizer"); }

}  // namespace shapefuzz
