// Writes report.md, which describes one finding and is ready to paste into an issue.
#pragma once

#include <string>
#include <vector>

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Holds a block of code to show. `file` is empty for text that is not a file, such as a command.
struct Listing {
  std::string file;
  std::string language;
  std::string text;
};

// A report has several listings, and must fit in the 65,536 characters of a GitHub issue.
inline constexpr std::size_t max_listing_bytes = 12'000;

// Describes one way to reproduce the fault.
struct Reproduction {
  // This is Markdown and is not escaped, so it must not contain a user's text.
  std::string explanation;
  std::vector<Listing> listings;
};

// Lists facts about the machine and the build, each as a label, such as "CPU", and a value.
using Environment = std::vector<std::pair<std::string, std::string>>;

std::string report_markdown(const Finding& finding, const Environment& environment,
                            const std::vector<Reproduction>& reproductions);

}  // namespace shapefuzz
