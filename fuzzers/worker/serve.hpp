// Makes this process a worker, which answers a supervisor's requests until it is stopped.
#pragma once

#include "fuzzers/worker/crash_handler.hpp"
#include "fuzzers/worker/forking.hpp"

namespace shapefuzz {

struct LoadedTargets {
  std::vector<RegisteredTarget> plain;
  // The same targets in the module's traced copy, if there is one.
  std::vector<RegisteredTarget> traced;
};

// Calls `load` once failures are being recorded. It never catches a kernel's exception, so that the
// CrashHandler sees the stack of the throw.
[[noreturn]] void serve(const std::function<LoadedTargets(CrashHandler&)>& load,
                        const ForkHooks& hooks = {});

}  // namespace shapefuzz
