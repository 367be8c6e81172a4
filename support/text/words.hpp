// Lists of words in messages, and suggestions for a misspelt one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shapefuzz {

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// The candidate that `word` is most likely a misspelling of, or "".
std::string closest(std::string_view word, const std::vector<std::string>& candidates);

// "did you mean 'cols'?" if one is close, and otherwise the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace shapefuzz
