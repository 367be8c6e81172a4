// Takes one kernel's lines out of a C++ test file, for a program that does not use shapefuzz. It
// reads the text without a preprocessor, and so gives up on kernels that macros declare.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shapefuzz {

struct TestExcerpt {
  // The file without shapefuzz's headers, and without any kernel or reference.
  std::string surroundings;
  // What is between the kernel's braces.
  std::string body;
};

std::optional<TestExcerpt> excerpt_of(const std::string& test, std::string_view kernel);

}  // namespace shapefuzz
