#include "cli/commands/measure_lines.hpp"

#include <map>

#include "fuzzers/campaign/corpus.hpp"
#include "oracles/contract/admission.hpp"
#include "targets/toolchain/line_coverage.hpp"

namespace shapefuzz {
namespace {

// Replays the corpus, the saved cases and the findings. Together they reach every coverage edge
// that the search reached.
void replay_everything(const FuzzRun& run, const Target& target, const RunResults& results) {
  RemoteRunner runner(run.catalog.config(), target);
  const auto replay = [&](Case c) {
    if (c.op == target.contract->op().name && !find_violation_in_saved(*target.contract, c))
      runner.run_case(c, {.with_short_timeout = true});
  };
  for (const Path& file : corpus_files(run.options.corpus / target.name))
    replay(read_corpus_case(*target.contract, file).value_or(Case()));
  for (const Case& c : run.options.saved_cases) replay(c);
  for (const Finding& finding : results.findings) {
    if (finding.target == target.name) replay(finding.smallest);
  }
}

}  // namespace

std::vector<FileCoverage> measure_lines(const FuzzRun& run, Selection selection,
                                        const RunResults& results) {
  selection.counts_lines = true;
  std::map<Path, ScratchFolder> profiles;
  for (Target& target : run.catalog.find(selection).targets) {
    if (!target.kind().traits().is_instrumented ||
        std::ranges::count(run.targets, target.name, &Target::name) == 0)
      continue;
    target.prepare();
    target.module.environment.push_back(profile_setting(profiles[target.module.library].path()));
    replay_everything(run, target, results);
  }
  std::vector<FileCoverage> files;
  for (const auto& [library, folder] : profiles) {
    for (const FileCoverage& file : read_line_coverage(library, folder.path()))
      add_line_coverage(files, file);
  }
  return files;
}

}  // namespace shapefuzz
