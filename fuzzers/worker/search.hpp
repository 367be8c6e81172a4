// Searches one target under libFuzzer.
//
// An input is a case's recorded choices. libFuzzer keeps those that reach new code and picks which
// to build on; the Planner, as its custom mutator, changes them a typed choice at a time.
#pragma once

#include "fuzzers/protocol/messages.hpp"
#include "fuzzers/worker/session.hpp"

namespace shapefuzz {

// Searches until the job's limits or a new failure. It then replies to the supervisor and ends the
// process, since libFuzzer can run only once in a process.
[[noreturn]] void search(Session& session, const SearchJob& job);

}  // namespace shapefuzz
