// Writes the reproducer of a finding in a kernel that was registered from Python. The Python
// package writes the imports and the call, and this adds the checks.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Returns why no such program can show the fault, or "" if one may.
std::string why_no_python_test(const Finding& finding, const NativeCall& call, bool has_device);

// Says where a test file is, and how Python imports it.
struct PythonTestFile {
  std::filesystem::path file;
  // The file's name as a module, and the folder that has that module's outermost package.
  std::string module;
  std::filesystem::path folder;
};

// The call's heading makes `inputs`, and its body passes them to the function `tested`.
std::string python_test_program(const Finding& finding, const PythonTestFile& test,
                                const NativeCall& call, int seconds_for_a_call);

}  // namespace shapefuzz
