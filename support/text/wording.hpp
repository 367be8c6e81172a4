// Numbers and users' words, as they stand in a sentence.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shapefuzz {

std::string with_commas(std::int64_t number);                     // "1,234,567"
std::string counted(std::int64_t number, std::string_view noun);  // "1 case", "2,048 cases"

// Control characters, as in a kernel's message, would move a terminal's cursor.
std::string printable(std::string text);

}  // namespace shapefuzz
