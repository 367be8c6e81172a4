// Colour for the few words that give a verdict, where a terminal can show it.
#pragma once

#include <cstdint>
#include <string>

namespace shapefuzz {

// One that can do more than print lines.
bool is_terminal(int descriptor);

// By their numbers in ECMA-48.
enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };

// For standard output. The word stays as it is unless that is a terminal, and NO_COLOR is unset or
// empty.
std::string painted(const std::string& word, Colour colour);

}  // namespace shapefuzz
