#include "cli/publish.hpp"

#include "core/error.hpp"
#include "core/findings_file.hpp"
#include "core/process.hpp"
#include "reports/text.hpp"

namespace shapefuzz {

void publish_latest(const Installation& installation, const Path& out, RunResults& results) {
  Finding& finding = results.findings.back();
  // The user's files and flags are relative to where the run was started.
  finding.reproduce = fmt::format("case=\"$PWD/case.json\" && {} && {} \"$case\" --on {}",
                                  shell_text({"cd", std::filesystem::current_path()}),
                                  shell_text({installation.program(), "replay"}),
                                  shell_text(finding.replay_arguments));
  write_finding_folder(out, finding);
  write_findings_file(out, results);
  fmt::print("{}\n", finding_text(finding, out));
}

}  // namespace shapefuzz
