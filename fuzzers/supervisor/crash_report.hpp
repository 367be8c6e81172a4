// Turns a dead worker's crash record into a Failure, with its source line and a symbolized log.
#pragma once

#include "core/module/module.hpp"
#include "fuzzers/protocol/worker_status.hpp"
#include "fuzzers/supervisor/worker_config.hpp"

namespace shapefuzz {

// `output` is the last of what the worker printed.
Failure failure_from_crash(const WorkerConfig& config, const Module& module,
                           const CrashRecord& crash, std::string_view output);

}  // namespace shapefuzz
