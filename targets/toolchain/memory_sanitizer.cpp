#include "targets/toolchain/memory_sanitizer.hpp"

#include <sstream>

#include "support/base/error.hpp"
#include "support/os/process.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

std::string undefined_symbols(const Path& file) {
  Command command = {llvm_program("llvm-nm"), "--undefined-only", "--just-symbol-name", file};
  if (kind_of(file) == FileKind::shared_library) command.emplace_back("--dynamic");
  return run_command(command).output;
}

bool is_system_runtime(const Path& file) {
  return starts_with_any(file.filename().string(),
                         {"crt", "libc.", "libc_nonshared.", "libm.", "libm-", "libmvec.",
                          "libpthread.", "libdl.", "librt.", "ld-linux", "libgcc", "libstdc++."});
}

// Returns whether a libstdc++ symbol is safe uninstrumented because it writes none of the kernel's
// data, as when it only allocates or throws.
bool writes_nothing(std::string_view function) {
  return starts_with_any(function, {"operator new", "operator delete", "std::__throw_",
                                    "std::terminate", "std::ios_base::Init",
                                    "std::ios_base_library_init", "typeinfo for", "vtable for"});
}

}  // namespace

void require_all_instrumented(const Build& build) {
  std::istringstream symbols(undefined_symbols(build.module.library));
  for (std::string symbol; std::getline(symbols, symbol);) {
    const std::size_t version = symbol.find("@GLIBCXX");
    const std::string function = demangled(symbol.substr(0, version));
    if (version == std::string::npos || writes_nothing(function)) continue;
    fail(
        "MemorySanitizer needs all code to be instrumented, and the kernels call {} in the system's C++ library. "
        "Build libc++ with -DLLVM_USE_SANITIZER=Memory, and name it after --: "
        "-stdlib=libc++ -nostdinc++ -isystem PREFIX/include/c++/v1 -LPREFIX/lib -lc++abi",
        function);
  }
  for (const Path& input : build.inputs) {
    const bool is_linked =
        kind_of(input) == FileKind::linkable || kind_of(input) == FileKind::shared_library;
    if (is_linked && !is_system_runtime(input) &&
        undefined_symbols(input).find("__msan_") == std::string::npos) {
      fail(
          "MemorySanitizer needs all code to be instrumented, and {} is not. Build it with -fsanitize=memory, or name its source files in its place.",
          input.string());
    }
  }
}

}  // namespace shapefuzz
