// Colours words such as FAIL when the output is a terminal.
#pragma once

#include <cstdint>
#include <string>

namespace shapefuzz {

// Whether the descriptor is a terminal that understands escape sequences.
bool is_terminal(int descriptor);

// The values are the colours' codes in ECMA-48.
enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };

// Returns the word in bold colour, for standard output. It is returned unchanged if that is not a
// terminal, or if NO_COLOR is set and not empty.
std::string coloured(const std::string& word, Colour colour);

}  // namespace shapefuzz
