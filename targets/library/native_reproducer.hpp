// Finds the simplest program that shows a real library's fault without shapefuzz, by running each
// candidate.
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
  // Why the program does not show the fault, or "" if it does. If no program could be written,
  // `program.file` is empty too.
  std::string shortfall;
  // Whether it ran to its end and found no fault.
  bool has_passed = false;
};

// Writes the plan's program, and runs it.
NativeReproducer try_plan(const Manifest& library, const NativePlan& plan);

// Tries a plain call, a call with guard pages, and shape inference, as far as each suits the
// finding. Returns the first program that shows the fault, or else the first that was tried.
NativeReproducer make_native_reproducer(const WorkerConfig& config, const Manifest& library,
                                        const Target& target, const Finding& finding,
                                        int seconds_for_a_call);

}  // namespace shapefuzz
