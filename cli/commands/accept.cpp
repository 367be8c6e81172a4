// Implements `shapefuzz accept`, which copies chosen findings of a run into a folder that later
// runs take with `--known`.

#include "cli/commands/commands.hpp"
#include "core/formats/findings_file.hpp"
#include "fuzzers/matching/identity.hpp"
#include "reports/terminal/finding_text.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/base/error.hpp"
#include "support/os/repository.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// Returns the run's finding with this id. Throws Error if there is none, or if it has no scopes
// yet.
Finding finding_named(const RunResults& run, const std::string& id, const std::string& folder) {
  std::vector<std::string> ids;
  for (const std::vector<Finding>* list : {&run.findings, &run.not_checked}) {
    for (const Finding& finding : *list) {
      if (finding.id != id) {
        ids.push_back(finding.id);
      } else if (finding.scopes.empty()) {
        fail(
            "{} cannot be accepted, since its run ended before it learned which failures belong to it; run again",
            id);
      } else {
        return finding;
      }
    }
  }
  if (ids.empty()) fail("{} has no findings", folder);
  fail("{} has no finding '{}'; {}", folder, id, suggest(id, ids));
}

// Removes this machine's absolute paths from a finding, since the folder of accepted findings is
// committed. Clearing `stored_in` means that only the case is copied, and not the reproducers.
Finding made_portable(Finding finding) {
  const auto shorten_path = [](std::optional<Frame>& frame) {
    if (!frame || Path(frame->file).is_relative()) return;
    const Path file = path_in_repository(frame->file);
    frame->file = file.is_relative() ? file : file.filename();
  };
  const auto shorten_paths = [&](Failure& failure) {
    shorten_path(failure.site);
    shorten_path(failure.caller);
    shorten_path(failure.other_site);
  };
  shorten_path(finding.location);
  shorten_paths(finding.failure);
  for (Failure& failure : finding.also) shorten_paths(failure);
  for (Scope& scope : finding.scopes) shorten_paths(scope.symptom);
  finding.stored_in.clear();
  finding.reproduce.clear();
  return finding;
}

}  // namespace

int run_accept(const Arguments& arguments) {
  const RunResults run = read_findings_file(arguments.out);
  std::vector<Finding> chosen;
  for (const std::string& id : arguments.ids) {
    chosen.push_back(made_portable(finding_named(run, id, arguments.out)));
    if (!arguments.why.empty()) chosen.back().why_accepted = arguments.why;
  }

  const Path folder = arguments.accepted_folder;
  const FolderLock lock(folder);
  if (equivalent(folder, Path(arguments.out)))
    fail("--to must be another folder than --from, since --known accepts all that a folder holds");
  check_room_for_findings(folder);
  RunResults known = exists(folder / "findings.json") ? read_findings_file(folder)
                                                      : RunResults{.runs = {{"accepted"}}};
  std::string text;
  for (Finding& finding : chosen) {
    for (std::vector<Finding>* list : {&known.fixed, &known.fixed_earlier})
      std::erase_if(*list, [&](const Finding& other) { return other.id == finding.id; });
    const Finding& added = add_accepted(known.findings, std::move(finding));
    copy_finding_folder(added, folder);
    text += fmt::format("ACCEPTED {}, which excuses\n{}", printable(added.id), scopes_text(added));
  }
  std::ranges::sort(known.findings, {}, &Finding::id);
  write_findings_file(folder, known);
  fmt::print("{}Commit {}, and pass it to --known\n", text, folder.string());
  return exit_nothing_new;
}

}  // namespace shapefuzz
