// Finds the plainest program that shows a real library's fault without shapefuzz, by running each.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/reproducers/native.hpp"

namespace shapefuzz {

struct NativeReproducer {
  Listing program;
  std::string script;
  // What the script printed.
  std::string output;
  // Why the program does not show the fault, or "". If there is none, its file has no name.
  std::string shortfall;
};

// Writes the plan's program, and runs it.
NativeReproducer try_plan(const NativeTools& tools, const NativePlan& plan);

NativeReproducer make_native_reproducer(const WorkerConfig& config, const Target& target,
                                        const Finding& finding, int seconds_for_a_call);

}  // namespace shapefuzz
