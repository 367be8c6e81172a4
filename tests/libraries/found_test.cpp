// The findings in reports/found are accounted for, and are still there in the pinned packages.

#include "core/formats/findings_file.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"
#include "oracles/contract/admission.hpp"
#include "reports/reproducers/native.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/scripts.hpp"
#include "tests/libraries/library.hpp"

namespace shapefuzz {
namespace {

Path folder_of(const std::string& library) {
  return Path(SHAPEFUZZ_SOURCE_DIR "/reports/found") / library;
}

std::vector<Path> reproducers_of(const std::string& library) {
  std::vector<Path> files;
  for (const Path& file : std::filesystem::recursive_directory_iterator(folder_of(library))) {
    if (file.stem() == "repro") files.push_back(file);
  }
  return files;
}

// Libraries choose their kernels by the CPU, so a few faults are not on every machine.
void expect_nearly_all(std::size_t count, const std::vector<std::string>& gone) {
  EXPECT_GT(count, 0);
  EXPECT_LE(gone.size(), count / 10 + 1) << join(gone);
  EXPECT_LT(gone.size(), count);
  for (const std::string& name : gone) fmt::print("not seen here: {}\n", name);
}

TEST(Found, HasEveryFindingOnItsLibrarysPage) {
  for (const std::string& library : library_names()) {
    const Path folder = folder_of(library);
    const std::string page = read_file(folder / "README.md");
    const std::vector<Finding> findings = read_findings_file(folder).findings;
    for (const Finding& finding : findings) {
      EXPECT_THAT(page, HasSubstr("`" + finding.id.substr(library.size() + 1) + "`"));
      EXPECT_FALSE(finding.smallest.op.empty()) << finding.id << " has no case";
    }
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "findings"), {}),
              findings.size())
        << library;
    std::size_t links = 0;
    for (std::size_t at = 0; (at = page.find("](findings/", at)) != std::string::npos; ++links) {
      at += 2;
      const std::string link = page.substr(at, page.find(')', at) - at);
      EXPECT_TRUE(exists(folder / link)) << link;
    }
    EXPECT_GE(links, reproducers_of(library).size()) << library;
  }
}

TEST_P(Library, StillFailsItsStoredCases) {
  const std::vector<Target> targets = catalog_.prepare({.words = {GetParam()}});
  std::vector<Finding> findings = read_findings_file(folder_of(GetParam())).findings;
  std::vector<std::string> gone;
  for (Finding& finding : findings) {
    const auto target = std::ranges::find(targets, finding.target, &Target::name);
    ASSERT_NE(target, targets.end()) << finding.target;
    if (find_violation_in_saved(*target->contract, finding.smallest) ||
        !RemoteRunner(catalog_.config(), *target)
             .run_case(finding.smallest, {.with_short_timeout = true})
             .has_failed())
      gone.push_back(finding.id);
  }
  expect_nearly_all(findings.size(), gone);
}

TEST_P(Library, StillFailsItsStoredReproducers) {
  const NativeTools tools = catalog_.find({.words = {GetParam()}}).targets.front().native_tools;
  write_file("repro.sh", tools.python.empty()
                             ? native_cpp_script(".", tools.flags, native_fault_status)
                             : native_python_script(".", tools.python, native_fault_status));
  const std::vector<Path> files = reproducers_of(GetParam());
  std::vector<std::string> gone;
  for (const Path& file : files) {
    write_file(file.filename(), read_file(file));
    const CommandResult result = run_command({"/bin/sh", "repro.sh"});
    EXPECT_NE(result.exit_code, 2) << file << "\n" << result.output;
    if (result.exit_code == 0) gone.push_back(file);
  }
  expect_nearly_all(files.size(), gone);
}

}  // namespace
}  // namespace shapefuzz
