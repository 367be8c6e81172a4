// The parts of report.html. Each is "" if it has nothing to say.
#pragma once

#include "reports/formats/job_reports.hpp"

namespace shapefuzz::html {

std::string findings_section(const RunResults& results, const Path& out);
std::string grid_section(const RunResults& results);
std::string targets_section(const RunResults& results);
std::string lines_section(const RunResults& results);
std::string gaps_section(const RunResults& results);

// Of the first finding of a target.
std::string anchor_of(const std::string& target);

// "" if there are no items, which are markup.
std::string list_of(const std::vector<std::string>& items);

extern const char* const style;
extern const char* const script;

}  // namespace shapefuzz::html
