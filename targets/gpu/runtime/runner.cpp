// This program runs one case for compute-sanitizer to watch:
//
//   shapefuzz-gpu-runner MODULE KERNEL CASE
//
// It calls the kernel once, and does not check the outputs. A worker cannot do this job, because
// workers use AddressSanitizer, which conflicts with compute-sanitizer.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "core/formats/case_file.hpp"
#include "fuzzers/execution/guarded_call.hpp"
#include "support/os/tool_main.hpp"

namespace shapefuzz {
namespace {

class Printer final : public CallObserver {
  void entering(GuardedCall& /*call*/) override {}
  void leaving() override {}
  void set_in_reference(bool /*is_in_reference*/) override {}
  void launching(const LaunchProgress& /*progress*/) override {}
  void fault(const DeviceFault& fault) override { stop(fault.message, 1); }
  void cannot_continue(const char* why) override { stop(why, 2); }

  static void stop(const char* message, int status) {
    std::fprintf(stderr, "%s\n", message);
    std::exit(status);
  }
};

void run(const std::vector<std::string>& words) {
  if (words.size() != 3) fail("shapefuzz-gpu-runner is started by shapefuzz replay.");
  setenv("SHAPEFUZZ_UNDER_CHECKER", "1", 1);
  if (dlopen(words[0].c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) fail("{}", dlerror());
  const std::vector<RegisteredTarget> targets = take_registered_targets();
  const RegisteredTarget& target = find_target(targets, words[1]);
  const Contract contract(target.signature, target.capabilities());
  const Case c = read_case_file(words[2]);
  Printer printer;
  GuardedCall(contract, printer)
      .run(target, c, run_oracle(contract.op(), c, contract.declared()), canary_pattern);
}

}  // namespace
}  // namespace shapefuzz

int main(int argc, char** argv) { return shapefuzz::tool_main(argc, argv, shapefuzz::run); }
