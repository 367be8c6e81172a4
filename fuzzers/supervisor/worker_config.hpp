// Holds the settings that every worker of a run shares.
#pragma once

#include <optional>

#include "core/module/installation.hpp"
#include "fuzzers/supervisor/symbolizer.hpp"

namespace shapefuzz {

struct WorkerConfig {
  Installation installation;
  Symbolizer& symbolizer;
  // --timeout: the time for one call, in place of one predicted from the passing cases.
  std::optional<double> timeout;
};

}  // namespace shapefuzz
