// Lists the registered operators as text.
#pragma once

#include <string>

namespace shapefuzz {

// Returns a Markdown table of every operator's inputs, attributes and outputs. docs/operators.md
// holds a copy, and explains the notation.
std::string operator_table();

}  // namespace shapefuzz
