// Makes a Failure of what a dead worker left behind.
#pragma once

#include "core/installation.hpp"
#include "core/module.hpp"
#include "fuzzers/supervisor/symbolizer.hpp"
#include "fuzzers/worker_status.hpp"

namespace shapefuzz {

// What every worker of a run shares.
struct Workshop {
  Installation installation;
  Symbolizer& symbolizer;
  // --timeout: the time for one call, in place of one predicted from the passing cases.
  std::optional<double> timeout;
};

// `output` is the last of what the worker printed.
Failure examine_remains(const Workshop& workshop, const Module& module, const CrashRecord& crash,
                        std::string_view output);

}  // namespace shapefuzz
