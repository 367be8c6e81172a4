// Reads findings that have no scopes: those that people write, and those of earlier releases.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Gives the finding scopes that excuse what it excused when it was written.
void add_missing_scopes(Finding& finding);

}  // namespace shapefuzz
