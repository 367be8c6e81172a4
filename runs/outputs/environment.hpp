// The machine and the versions that a finding's report names.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "reports/formats/markdown.hpp"

namespace shapefuzz {

Environment environment_of(const Target& target);

}  // namespace shapefuzz
