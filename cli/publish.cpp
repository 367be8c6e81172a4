#include "cli/publish.hpp"

#include "cli/finding_folder.hpp"
#include "cli/results_folder.hpp"
#include "core/findings_file.hpp"
#include "core/in_parallel.hpp"
#include "core/run_folder.hpp"
#include "fuzzers/supervisor/interruption.hpp"
#include "reports/text.hpp"
#include "reports/wording.hpp"

namespace shapefuzz {

Publisher::Publisher(const Workshop& workshop, const Arguments& arguments,
                     const std::vector<Target>& targets)
    : workshop_(workshop), arguments_(arguments), targets_(targets) {
  check_room_for_findings(arguments.out);
}

const Target& Publisher::target_of(const Finding& finding) const {
  return *std::ranges::find(targets_, finding.target, &Target::name);
}

void Publisher::write_index(const RunResults& results) const {
  for (const std::vector<Finding>* carried :
       {&results.fixed, &results.not_checked, &results.fixed_earlier}) {
    for (const Finding& finding : *carried) {
      if (!std::filesystem::exists(Path(arguments_.out) / finding.case_path()))
        copy_finding_folder(finding, arguments_.out);
    }
  }
  write_findings_file(arguments_.out, results);
}

void Publisher::show(const Finding& finding, const RunResults& results) const {
  FindingFolder(workshop_, arguments_, target_of(finding), finding).write_essentials();
  write_index(results);
  fmt::print("{}\n", finding_text(finding, arguments_.out));
}

void Publisher::finish(RunResults& results) const {
  rank(results.findings);
  write_index(results);

  in_parallel(results.findings.size(), arguments_.jobs.value_or(usable_cores()),
              [&](std::size_t index) {
                const Finding& finding = results.findings[index];
                FindingFolder folder(workshop_, arguments_, target_of(finding), finding);
                if (is_interrupted()) return folder.write_essentials();
                for (const std::string& shortfall : folder.write_everything())
                  fmt::print(stderr, "{}: {}\n", printable(finding.id), shortfall);
              });
}

}  // namespace shapefuzz
