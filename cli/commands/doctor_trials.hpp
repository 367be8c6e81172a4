// What `doctor` tries. Each throws Error with what went wrong.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"
#include "targets/catalog/catalog.hpp"
#include "targets/common/manifest.hpp"

namespace shapefuzz {

// Returns its version and its place.
std::string try_compiler();
void try_symbolizer();
// Builds and runs a program under ASan and UBSan, as a standalone reproducer does.
void try_sanitizer_runtimes();

// A file of small kernels, one right and the others each with a fault, built as a user's would be.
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

// Runs a case in the adapter, and then as a program of the library's own. Returns its version.
std::string try_library(const Catalog& catalog, const Manifest& library);

// With several elements, and one right answer, so that a wrong program would show. It is described
// as a finding is.
std::optional<Finding> passing_case(RemoteRunner& runner);

}  // namespace shapefuzz
