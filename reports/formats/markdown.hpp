// report.md: one finding, ready to paste into an issue.
#pragma once

#include <string>
#include <vector>

#include "core/finding/finding.hpp"

namespace shapefuzz {

struct Listing {
  std::string file;
  std::string language;
  std::string text;
};

// A way to see the fault again.
struct Reproduction {
  // Our own sentences, in Markdown.
  std::string explanation;
  std::vector<Listing> listings;
};

// A label, such as "CPU", and what it is here.
using Environment = std::vector<std::pair<std::string, std::string>>;

std::string report_markdown(const Finding& finding, const Environment& environment,
                            const std::vector<Reproduction>& reproductions);

}  // namespace shapefuzz
