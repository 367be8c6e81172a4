// Writes a run's results in the formats that CI systems read: SARIF, JUnit XML, Markdown and HTML.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

std::string sarif_text(const RunResults& results, const std::string& version);
std::string junit_text(const RunResults& results);
std::string job_summary(const RunResults& results);
// Returns report.html, with the pictures and reproducers from the findings' folders in `out`.
std::string html_page(const RunResults& results, const Path& out);

// Returns the new and regressed findings, which fail the job, followed by the known ones. Each
// group keeps its order.
inline std::vector<const Finding*> new_findings_first(const RunResults& results) {
  std::vector<const Finding*> ordered;
  for (const bool is_known : {false, true}) {
    for (const Finding& finding : results.findings) {
      if (finding.is_known == is_known) ordered.push_back(&finding);
    }
  }
  return ordered;
}

}  // namespace shapefuzz
