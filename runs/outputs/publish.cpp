#include "runs/outputs/publish.hpp"

#include "reports/terminal/finding_text.hpp"
#include "runs/outputs/finding_writer.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/os/in_parallel.hpp"
#include "support/os/interruption.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {

const Target& Publisher::target_of(const Finding& finding) const {
  return *std::ranges::find(targets_, finding.target, &Target::name);
}

void Publisher::write_index(const RunResults& results) const {
  for (const std::vector<Finding>* carried :
       {&results.fixed, &results.not_checked, &results.fixed_earlier}) {
    for (const Finding& finding : *carried) {
      if (!std::filesystem::exists(Path(options_.out) / finding.case_path()))
        copy_finding_folder(finding, options_.out);
    }
  }
  out_.publish(results);
}

void Publisher::show_unshrunk(const Finding& finding, const RunResults& results) const {
  copy_finding_folder(finding, options_.out);
  write_index(results);
  fmt::print("{}", first_seen_text(finding));
}

void Publisher::withdraw(const Finding& finding, const RunResults& results) const {
  write_index(results);
  remove_finding_folder(finding, options_.out);
}

void Publisher::show(const Finding& finding, const RunResults& results) {
  FindingWriter(config_, options_, target_of(finding), finding).write_essentials();
  // A known finding is already on record, and a large findings.json takes a while to write.
  if (!finding.is_known) write_index(results);
  rules_shown_[finding.id] = finding.rule;
  fmt::print("{}\n", finding_text(finding, options_.out));
}

void Publisher::finish(RunResults& results) const {
  rank(results.findings);
  write_index(results);
  for (const Finding& finding : results.findings) {
    const auto shown = rules_shown_.find(finding.id);
    if (shown != rules_shown_.end() && shown->second != finding.rule)
      fmt::print("The search has since corrected the rule of {}:\n{}\n", printable(finding.id),
                 rule_text(finding));
  }
  in_parallel(results.findings.size(), options_.jobs, [&](std::size_t index) {
    const Finding& finding = results.findings[index];
    // A finding that was never shrunk has only its case, and gets no reproducer.
    if (finding.reproduce.empty()) return;
    FindingWriter writer(config_, options_, target_of(finding), finding);
    if (is_interrupted()) return writer.write_essentials();
    for (const std::string& shortfall : writer.write_everything())
      fmt::print(stderr, "{}: {}\n", printable(finding.id), shortfall);
  });
}

}  // namespace shapefuzz
