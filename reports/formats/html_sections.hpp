// Declares the sections of report.html. Each function returns HTML, or "" if its section is to be
// left out.
#pragma once

#include "reports/formats/job_reports.hpp"

namespace shapefuzz::html {

std::string findings_section(const RunResults& results, const Path& out);
// Returns a table of results, with a row for each operator and a column for each backend.
std::string grid_section(const RunResults& results);
// Returns a table with each target's coverage curve and counts.
std::string targets_section(const RunResults& results);
// Lists each source file's lines that were never run.
std::string lines_section(const RunResults& results);
// Lists the input classes, source lines and earlier findings that the run did not check.
std::string gaps_section(const RunResults& results);

// Returns the HTML id of a target's first finding, for links to it.
std::string anchor_of(const std::string& target);

// Returns a bulleted list, or "" if there are no items. The items must already be escaped.
std::string list_of(const std::vector<std::string>& items);

extern const char* const style;
extern const char* const script;

}  // namespace shapefuzz::html
