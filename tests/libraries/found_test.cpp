// The findings in reports/found are accounted for, and are still there in the pinned packages.

#include <sstream>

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

// A cause keeps the case of only one of its findings.
std::vector<Finding> findings_with_cases(const std::string& library) {
  std::vector<Finding> findings = read_findings_file(folder_of(library)).findings;
  std::erase_if(findings, [](const Finding& finding) { return finding.smallest.op.empty(); });
  return findings;
}

// The rows of the page's table of causes, without its heading.
std::vector<std::string> causes_on(const std::string& page) {
  std::vector<std::string> rows;
  std::istringstream lines(page.substr(page.find("\n| Cause |")));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("| ") && !line.starts_with("| Cause |")) rows.push_back(line);
  }
  return rows;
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
    const auto quoted_name = [&](const Finding& finding) {
      return "`" + finding.id.substr(library.size() + 1) + "`";
    };
    for (const Finding& finding : read_findings_file(folder).findings)
      EXPECT_THAT(page, HasSubstr(quoted_name(finding)));
    const std::vector<Finding> findings = findings_with_cases(library);
    const std::vector<std::string> causes = causes_on(page);
    EXPECT_EQ(findings.size(), causes.size()) << library;
    for (const std::string& cause : causes) {
      const auto is_named = [&](const Finding& finding) {
        return cause.find(quoted_name(finding)) != std::string::npos;
      };
      EXPECT_EQ(std::ranges::count_if(findings, is_named), 1) << "cases are stored for " << cause;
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
  std::vector<Finding> findings = findings_with_cases(GetParam());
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
  const Manifest library = manifest();
  // A reproducer finds the shared code three folders above its own.
  const Path place = "library/findings/one";
  std::filesystem::create_directories(place);
  std::filesystem::copy(folder_of("common"), "common");
  write_file(place / "repro.sh",
             library.python.empty()
                 ? native_cpp_script(library.reproducer_flags, native_fault_status)
                 : native_python_script({}, library.python, native_fault_status));
  const std::vector<Path> files = reproducers_of(GetParam());
  std::vector<std::string> gone;
  for (const Path& file : files) {
    write_file(place / file.filename(), read_file(file));
    const CommandResult result = run_command({"/bin/sh", place / "repro.sh"});
    EXPECT_NE(result.exit_code, 2) << file << "\n" << result.output;
    if (result.exit_code == 0) gone.push_back(file);
  }
  expect_nearly_all(files.size(), gone);
}

}  // namespace
}  // namespace shapefuzz
