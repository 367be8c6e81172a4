// Declares the trials that `shapefuzz doctor` runs. Each throws Error to say what went wrong.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"
#include "targets/catalog/catalog.hpp"
#include "targets/common/manifest.hpp"

namespace shapefuzz {

// Builds and runs a small program. Returns the compiler's version and folder.
std::string try_compiler();
// Checks that the symbolizer finds the source line of a function at a known address.
void try_symbolizer();
// Builds and runs a program under ASan and UBSan, as a standalone reproducer does.
void try_sanitizer_runtimes();
// Returns whether clang has OpenMP's header and runtime.
bool has_openmp();

// Builds a file of small kernels, in the same way as a user's file. One kernel is correct, and each
// of the others has a fault.
class TrialKernels {
 public:
  enum class Language : std::uint8_t { cpp, cuda };

  TrialKernels(const Catalog& catalog, Selection selection, Language language);

  void expect_pass() const;
  void expect_failure(const std::string& kernel, FailureKind kind) const;

 private:
  Verdict run(const std::string& kernel) const;

  const Catalog& catalog_;
  ScratchFolder scratch_;
  std::vector<Target> targets_;
};

// Runs a case through a library's adapter, and then as a standalone program. Returns the library's
// version.
std::string try_library(const Catalog& catalog, const Manifest& library);

// Finds a case that the target passes, and wraps it in a Finding so that a reproducer can be
// written for it. The case has varied values and only one right answer, so a wrong reproducer would
// fail on it.
std::optional<Finding> passing_case(RemoteRunner& runner);

}  // namespace shapefuzz
