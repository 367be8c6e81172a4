#include "toolchain/compile.hpp"

#include <cstdlib>

#include "core/error.hpp"
#include "toolchain/arguments.hpp"
#include "toolchain/build.hpp"

namespace shapefuzz {
namespace {

Path user_cache_folder() {
  // The XDG specification says to ignore a relative path.
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && Path(cache_home).is_absolute())
    return Path(cache_home) / "shapefuzz";
  const char* home = std::getenv("HOME");
  if (home == nullptr) fail("compiled kernels need a folder: set HOME or XDG_CACHE_HOME");
  return Path(home) / ".cache/shapefuzz";
}

}  // namespace

Module compile_module(const Installation& installation, const std::vector<Path>& files,
                      const std::vector<std::string>& user_flags) {
  const Toolchain toolchain = {.installation = installation, .for_this_cpu = true};
  return build_module(toolchain, user_cache_folder(), sort_arguments(files, user_flags)).module;
}

bool is_source_file(const Path& file) { return kind_of(file) != FileKind::other; }

Path symbolizer_path() { return llvm_program("llvm-symbolizer"); }

}  // namespace shapefuzz
