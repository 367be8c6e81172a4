// What `fuzz` and `minimize` do with a finding.
#pragma once

#include "core/finding.hpp"
#include "core/installation.hpp"

namespace shapefuzz {

// Writes the last of the findings and findings.json, and only then prints it: what has been shown
// is never lost.
void publish_latest(const Installation& installation, const Path& out, RunResults& results);

}  // namespace shapefuzz
