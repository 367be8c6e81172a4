#include "reports/reproducers/test_excerpt.hpp"

#include <algorithm>
#include <regex>

namespace shapefuzz {
namespace {

// Returns the position after the literal whose opening quote is at `at`.
std::size_t end_of_literal(std::string_view text, std::size_t at) {
  const char quote = text[at++];
  while (at < text.size() && text[at] != quote) at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

// Returns the position after the bracket that closes the one at `at`, or npos.
std::size_t end_of_group(std::string_view text, std::size_t at) {
  for (int depth = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      at = text.find(rest[1] == '/' ? "\n" : "*/", at + 2);
    } else if (rest[0] == '"' || (rest[0] == '\'' && std::isdigit(text[at - 1]) == 0)) {
      at = end_of_literal(text, at);
    } else {
      depth += static_cast<int>(rest[0] == '(' || rest[0] == '{');
      depth -= static_cast<int>(rest[0] == ')' || rest[0] == '}');
      ++at;
      if (depth == 0) return at;
    }
  }
  return std::string_view::npos;
}

// Removes the comment lines at the end of the text, which are about what followed them.
void drop_last_comment(std::string& text) {
  while (text.size() > 1) {
    const std::size_t line = text.rfind('\n', text.size() - 2) + 1;
    if (text.compare(line, 2, "//") != 0) return;
    text.erase(line);
  }
}

}  // namespace

std::optional<TestExcerpt> excerpt_of(const std::string& test, std::string_view kernel) {
  static const std::regex ours(R"(#include *[<"]shapefuzz/[^\n]*\n|SHAPEFUZZ_(\w+)\(\s*(\w+))");
  TestExcerpt excerpt;
  std::size_t at = 0;
  for (std::smatch match; std::regex_search(test.begin() + static_cast<std::ptrdiff_t>(at),
                                            test.end(), match, ours);) {
    excerpt.surroundings += match.prefix();
    at += match.position();
    if (!match[1].matched) {
      at += match.length();
      continue;
    }
    const std::size_t opening =
        test.find_first_not_of(" \t\r\n", end_of_group(test, test.find('(', at)));
    if (opening == std::string::npos || test[opening] != '{') return std::nullopt;
    at = end_of_group(test, opening);
    if (at == std::string::npos) return std::nullopt;
    drop_last_comment(excerpt.surroundings);
    if (match[1] == "KERNEL" && match.str(2) == kernel)
      excerpt.body = test.substr(opening + 1, at - opening - 2);
  }
  excerpt.surroundings += test.substr(at);
  if (excerpt.body.empty()) return std::nullopt;
  return excerpt;
}

}  // namespace shapefuzz
