#include "fuzzers/execution/in_process.hpp"

#include <map>

#include "core/formats/case_file.hpp"
#include "fuzzers/execution/crash_message_guard.hpp"
#include "fuzzers/generate/checked_contract.hpp"

namespace shapefuzz {
namespace {

class AbortingObserver final : public CallObserver {
 public:
  void entering(GuardedCall&) override {}
  void leaving() override {}
  void set_in_reference(bool) override {}
  void launching(const LaunchProgress&) override {}
  // A device cannot continue after either of these, so the process has to end.
  void fault(const DeviceFault& fault) override { stop(fault.message); }
  void cannot_continue(const char* why) override { stop(why); }

 private:
  static void stop(const char* why) {
    fmt::print(stderr, "shapefuzz: the device stopped: {}\n", why);
    std::abort();
  }
};

struct Kernel {
  explicit Kernel(const RegisteredTarget& registered)
      : target(registered),
        contract(
            checked_contract(target.signature, target.capabilities(), target.file, target.line)),
        runner(*contract, observer) {
    // A large case may need a process of its own.
    if (contract->declared().large)
      fail(
          "{}:{}: only the shapefuzz program can check `with large`. Remove those words, and pass --large to that program",
          target.file, target.line);
  }

  const RegisteredTarget& target;
  std::unique_ptr<const Contract> contract;
  AbortingObserver observer;
  CaseRunner runner;
};

Kernel& kernel_named(const std::string& name) {
  static std::map<std::string, Kernel> kernels;
  return kernels.try_emplace(name, find_target(targets_of_this_program(), name)).first->second;
}

}  // namespace

const std::vector<RegisteredTarget>& targets_of_this_program() {
  static const std::vector<RegisteredTarget> targets = take_registered_targets();
  return targets;
}

const Contract& contract_of(const std::string& kernel) { return *kernel_named(kernel).contract; }

Verdict run_case_here(const std::string& kernel, const Case& c) {
  const CrashMessageGuard guard(fmt::format(
      "\nshapefuzz: {} ended the process on this case, which 'shapefuzz minimize' can shrink:\n{}",
      kernel, case_text(c)));
  return run_case_here(kernel, c, Checks::all);
}

Verdict run_case_here(const std::string& kernel, const Case& c, Checks checks) {
  Kernel& found = kernel_named(kernel);
  try {
    for (const Case& earlier : c.earlier)
      found.runner.run_case(found.target, earlier, Checks::single_run);
    return found.runner.run_case(found.target, c, checks);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& exception) {
    return {Outcome::failed,
            {.message = std::string("uncaught exception: ") + exception.what(),
             .reason = exception.what()}};
  }
}

}  // namespace shapefuzz
