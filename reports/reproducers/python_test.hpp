// Writes the reproducer of a finding in a kernel that was registered from Python. The Python
// package writes the imports and the call, and this adds the checks.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Returns why no such program can show the fault, or "" if one may.
std::string why_no_python_test(const Finding& finding, const NativeCall& call, bool has_device);

// The call's heading defines `as_numbers`, which turns a tensor into a NumPy array, and its body
// leaves a list in `outputs`. The program exits as a real library's reproducer does.
std::string python_test_program(const Finding& finding, const std::filesystem::path& test,
                                const NativeCall& call, int seconds_for_a_call);

}  // namespace shapefuzz
