#include "fuzzers/supervisor/worker_command.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace shapefuzz {

std::vector<std::string> worker_environment(const Module& module) {
  // The worker depends on its own settings for these.
  std::vector<std::string> environment = {
      "ASAN_OPTIONS=", "UBSAN_OPTIONS=", "LSAN_OPTIONS=", "TSAN_OPTIONS=", "MSAN_OPTIONS="};
  // A preloaded library would take the place of the code under test.
  environment.emplace_back("LD_PRELOAD=");
  if (module.uses_gpu) {
    // The driver maps memory in ASan's shadow gap. Lazy loading would count as a call's time.
    environment.front() += "protect_shadow_gap=0:replace_intrin=0:detect_leaks=0";
    environment.emplace_back("CUDA_MODULE_LOADING=EAGER");
  }
  // Asked for an absurd size, a library must get the null that it would get without ASan. It
  // allocates a great deal, and without frame pointers every deeper stack would be a new one to
  // store. A small quarantine stays in the CPU's cache, and still outlasts a call's small blocks.
  if (module.is_adapter)
    environment.front() +=
        "allocator_may_return_null=1:malloc_context_size=2:quarantine_size_mb=1:"
        "thread_local_quarantine_size_kb=64";
  std::ranges::copy(module.environment, std::back_inserter(environment));
  if (!module.library_path.empty()) {
    const char* inherited = std::getenv("LD_LIBRARY_PATH");
    environment.push_back("LD_LIBRARY_PATH=" + module.library_path.string() +
                          (inherited == nullptr ? "" : std::string(":") + inherited));
  }
  return environment;
}

Command worker_command(const Installation& installation, const Module& module, Copies copies) {
  Command command = {installation.worker()};
  if (module.sanitizer != Sanitizer::address)
    command[0] += fmt::format("-{}", name_of(module.sanitizer));
  if (!module.host_library.empty()) command.insert(command.end(), {"--host", module.host_library});
  command.push_back(module.library);
  if (copies == Copies::plain_and_traced && !module.traced_library.empty())
    command.push_back(module.traced_library);
  return command;
}

}  // namespace shapefuzz
