// Finds the plainest program that shows a real library's fault without shapefuzz, by running each.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/reproducers/native.hpp"
#include "targets/common/manifest.hpp"

namespace shapefuzz {

struct NativeReproducer {
  Listing program;
  std::string script;
  // What the script printed.
  std::string output;
  // Why the program does not show the fault, or "". If there is none, its file has no name.
  std::string shortfall;
  // Whether it ran to its end and found no fault.
  bool has_passed = false;
};

// Writes the plan's program, and runs it.
NativeReproducer try_plan(const Manifest& library, const NativePlan& plan);

NativeReproducer make_native_reproducer(const WorkerConfig& config, const Manifest& library,
                                        const Target& target, const Finding& finding,
                                        int seconds_for_a_call);

}  // namespace shapefuzz
