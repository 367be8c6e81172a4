// Runs the kernels that this program declares, in this process.
#pragma once

#include "fuzzers/execution/case_runner.hpp"

namespace shapefuzz {

const std::vector<RegisteredTarget>& targets_of_this_program();

// Throws Error if there is no such kernel, or its signature has a mistake.
const Contract& contract_of(const std::string& kernel);

// If the kernel ends the process, the case is printed first.
Verdict run_case_here(const std::string& kernel, const Case& c);
// The same without that, for a fuzzer that keeps its input by itself.
Verdict run_case_here(const std::string& kernel, const Case& c, Checks checks);

}  // namespace shapefuzz
