#include "runs/outputs/run_folder.hpp"

#include <array>

#include "core/formats/case_file.hpp"
#include "core/formats/findings_file.hpp"
#include "reports/formats/job_reports.hpp"
#include "support/base/error.hpp"
#include "support/os/in_parallel.hpp"
#include "support/os/output_folder.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::array report_names = {"report.html", "findings.sarif", "junit.xml", "summary.md"};

[[noreturn]] void refuse_to_replace(const Path& file) {
  fail("{} is not as shapefuzz wrote it, and would be replaced; move it, or name another folder",
       file.string());
}

// OutputFolder knows our files by a hidden list, which an archive may drop. If the list is missing
// but a run's findings.json and all the reports are there, this takes the reports to be ours.
void adopt_unlisted_reports(const OutputFolder& folder) {
  const auto is_plain_file = [&](const char* name) {
    return is_regular_file(symlink_status(folder.path() / name));
  };
  if (exists(folder.path() / OutputFolder::list_name) ||
      !std::ranges::all_of(report_names, is_plain_file) ||
      !is_from_a_run(folder.path() / "findings.json"))
    return;
  for (const char* name : report_names) folder.adopt(name);
}

// `texts` are in the order of `report_names`.
void write_report_files(const Path& out,
                        const std::array<std::string, report_names.size()>& texts) {
  check_room_for_reports(out);
  OutputFolder folder(out);
  for (std::size_t index = 0; index < texts.size(); ++index)
    folder.write(report_names[index], texts[index]);
}

}  // namespace

void check_room_for_findings(const Path& out) {
  const Path file = out / "findings.json";
  const fs::file_status status = symlink_status(file);
  if (exists(status) && !(is_regular_file(status) && is_from_a_run(file))) refuse_to_replace(file);
}

void check_room_for_reports(const Path& out) {
  const OutputFolder folder(out);
  adopt_unlisted_reports(folder);
  for (const char* name : report_names) {
    if (folder.belongs_to_user(name)) refuse_to_replace(out / name);
  }
}

void copy_finding_folder(const Finding& finding, const Path& out) {
  OutputFolder folder(out / finding.folder());
  create_directories(folder.path());
  bool has_case = false;
  if (!finding.stored_in.empty()) {
    const bool is_there = equivalent(finding.stored_in, folder.path());
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(finding.stored_in)) {
      const Path name = entry.path().lexically_relative(finding.stored_in);
      if (entry.is_symlink() || !entry.is_regular_file() || name.extension() == ".part" ||
          name == OutputFolder::list_name)
        continue;
      has_case |= name == "case.json";
      if (!is_there) folder.write(name, read_file(entry));
    }
  }
  if (!has_case && !finding.smallest.op.empty())
    folder.write("case.json", case_text(finding.smallest));
}

void remove_finding_folder(const Finding& finding, const Path& out) {
  const OutputFolder folder(out / finding.folder());
  folder.remove("case.json");
  fs::remove(folder.path() / OutputFolder::list_name);
  std::error_code has_other_files;
  fs::remove(folder.path(), has_other_files);
}

void rank(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.failure.kind, finding.id);
  });
}

void gather_finding_folders(const RunResults& results, const Path& out) {
  check_room_for_findings(out);
  // Merging can give a finding a new id, and its old folder may be where another finding is to go.
  // Such folders are set aside before any folder is written.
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
