#include "runs/outputs/results_folder.hpp"

#include "reports/formats/job_reports.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/os/in_parallel.hpp"

namespace shapefuzz {

void rank(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.failure.kind, finding.id);
  });
}

void gather_finding_folders(const RunResults& results, const Path& out) {
  check_room_for_findings(out);
  // A finding that has a new id may have had another's folder, so all are read before any is
  // replaced.
  const ScratchFolder set_aside;
  std::vector<Finding> findings;
  for (const auto& [name, list] : finding_lists) {
    for (const Finding& finding : results.*list) {
      Finding& copy = findings.emplace_back(
          Finding{.id = finding.id, .smallest = finding.smallest, .stored_in = finding.stored_in});
      const bool is_in_out = !copy.stored_in.empty() && exists(out / "findings") &&
                             equivalent(copy.stored_in.parent_path(), out / "findings");
      if (!is_in_out || copy.stored_in.filename() == copy.id) continue;
      copy_finding_folder(copy, set_aside.path());
      copy.stored_in = set_aside.path() / copy.folder();
    }
  }
  in_parallel(findings.size(), usable_cores(),
              [&](std::size_t index) { copy_finding_folder(findings[index], out); });
}

void store_results(RunResults results, const SharedFolder& out, const SharedFolder* state) {
  const Path& folder = out.path();
  const std::optional<RunResults> with_others = out.publish(results);
  const RunResults& all = with_others ? *with_others : results;
  write_report_files(folder, {html_page(all, folder), sarif_text(all, SHAPEFUZZ_VERSION),
                              junit_text(all), job_summary(all)});
  if (state == nullptr) return;
  for (const auto& [name, list] : finding_lists) {
    for (Finding& finding : results.*list)
      finding.stored_in = exists(folder / finding.folder()) ? folder / finding.folder() : Path();
  }
  gather_finding_folders(results, state->path());
  state->publish(results);
}

}  // namespace shapefuzz
