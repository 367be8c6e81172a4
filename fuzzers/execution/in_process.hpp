// Runs the kernels that this program declares, in this process.
#pragma once

#include "fuzzers/execution/case_runner.hpp"

namespace shapefuzz {

const std::vector<RegisteredTarget>& targets_of_this_program();

// Returns the kernel's contract. Throws Error if there is no such kernel, or if its signature has a
// mistake.
const Contract& contract_of(const std::string& kernel);

// Runs the case with every check. If the kernel ends the process, the case is printed first.
Verdict run_case_here(const std::string& kernel, const Case& c);
// Runs the case without that printing, for a fuzzer that saves its own crashing input.
Verdict run_case_here(const std::string& kernel, const Case& c, Checks checks);

}  // namespace shapefuzz
