#include "cli/publish.hpp"
#include "core/findings_file.hpp"
#include "fuzzers/merge.hpp"
#include "reports/text.hpp"

namespace shapefuzz {

int run_report(const Arguments& arguments) {
  std::vector<RunResults> runs;
  runs.reserve(arguments.case_files.size());
  for (const std::string& folder : arguments.case_files) runs.push_back(read_findings_file(folder));
  RunResults merged = merge(runs);
  rank(merged.findings);
  for (const std::vector<Finding>* list : {&merged.findings, &merged.fixed, &merged.not_checked}) {
    for (const Finding& finding : *list) copy_finding_folder(finding, arguments.out);
  }
  write_findings_file(arguments.out, merged);
  fmt::print("{}", summary_text(merged));
  return std::ranges::all_of(merged.findings, &Finding::is_known) ? exit_nothing_new : exit_found;
}

}  // namespace shapefuzz
