// Writes the example in a finding's report: one short file that needs neither shapefuzz nor the
// test file. It has a copy of the test's own lines, the inputs, and a check of one wrong element.
#pragma once

#include <optional>
#include <string>

#include "core/finding/finding.hpp"

namespace shapefuzz {

// An element of an output that the kernel got wrong.
struct WrongElement {
  std::size_t output = 0;
  int64_t position = 0;
  std::string name;  // Such as "y[0, 2]".
  // The right value as a report shows it, and with all the digits of a double.
  std::string expected;
  std::string exact;
  double tolerance = 0;
};

std::optional<WrongElement> first_wrong_element(const Finding& finding);

// Whether one call shows the fault, by not returning or by an element that first_wrong_element()
// gives.
bool can_have_example(const Finding& finding);

// `test` is the text of the file that declares the kernel. This returns "" if the test uses more of
// shapefuzz than the common members of `call`, or if the inputs are too long to read.
std::string cpp_example(const Finding& finding, const std::string& test, bool is_cuda);

// `excerpt` defines the test's function, which `call` calls.
std::string python_example(const Finding& finding, const std::string& excerpt,
                           const NativeCall& call);

}  // namespace shapefuzz
