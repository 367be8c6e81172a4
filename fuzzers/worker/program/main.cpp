// Implements the worker program, in which compiled kernels run:
//
//   shapefuzz-worker [--host ADAPTER] MODULE [TRACED_MODULE]
//   shapefuzz-worker --guest CPU PROGRAM [MODULE_OF_REFERENCES]
//
// It is linked with a sanitizer and libFuzzer, but only the modules that it loads are instrumented.

#include <dlfcn.h>

#include "fuzzers/worker/guest.hpp"
#include "fuzzers/worker/sanitizer.hpp"
#include "fuzzers/worker/serve.hpp"

namespace shapefuzz {
namespace {

std::vector<RegisteredTarget> load(const char* module) {
  // What a library allocates as it starts is not a kernel's leak.
  std::vector<RegisteredTarget> targets;
  sanitizer::ignoring_leaks([&] {
    if (module != nullptr && dlopen(module, RTLD_LAZY | RTLD_LOCAL) == nullptr)
      fail("{}", dlerror());
    targets = take_registered_targets();
  });
  return targets;
}

LoadedTargets load_all(std::span<char*> modules, CrashHandler& handler) {
  if (modules.size() > 2 && modules[0] == std::string_view("--guest")) {
    register_kernels_of_guest(emulated_cpu(modules[1]), modules[2], handler);
    return {load(modules.size() > 3 ? modules[3] : nullptr)};
  }
  if (modules.size() > 2 && modules[0] == std::string_view("--host")) {
    load(modules[1]);
    modules = modules.subspan(2);
  }
  return {load(modules[0]),
          modules.size() > 1 ? load(modules[1]) : std::vector<RegisteredTarget>()};
}

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  shapefuzz::serve([&](shapefuzz::CrashHandler& handler) {
    return shapefuzz::load_all(std::span(argv + 1, argc - 1), handler);
  });
}
