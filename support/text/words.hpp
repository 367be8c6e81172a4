// Puts numbers, lists and users' words into messages, and suggests a word for a misspelt one.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz {

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// Returns the candidate that `word` is most likely a misspelling of, or "" if none is close.
std::string closest(std::string_view word, const std::vector<std::string>& candidates);

// Returns "did you mean 'cols'?" if a candidate is close to `word`, and otherwise lists the
// candidates.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

// These format a number for use in a sentence.
std::string with_commas(std::int64_t number);                     // "1,234,567"
std::string counted(std::int64_t number, std::string_view noun);  // "1 case", "2,048 cases"

// Replaces control characters with spaces, so that text such as a kernel's message cannot move a
// terminal's cursor.
std::string printable(std::string text);

// Returns the readable form of a mangled C++ symbol. Any other symbol is returned unchanged.
std::string demangled(const std::string& symbol);

}  // namespace shapefuzz
