#include "reports/reproducers/native.hpp"

#include <sstream>

#include <fmt/core.h>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// A library's message can be very long, and the opening comment needs only its start.
constexpr std::size_t max_comment_bytes = 300;

}  // namespace

std::vector<int> NativePlan::inputs() const {
  std::vector<int> named;
  for (int position = 0; position < c().inputs.size(); ++position) {
    const std::string name = fmt::format("in{}", position);
    std::size_t at = call.body.find(name);
    const auto is_in_word = [&](std::size_t index) {
      return index < call.body.size() &&
             std::isalnum(static_cast<unsigned char>(call.body[index])) != 0;
    };
    while (at != std::string::npos && (is_in_word(at - 1) || is_in_word(at + name.size())))
      at = call.body.find(name, at + 1);
    if (at != std::string::npos && c().has_input(position)) named.push_back(position);
  }
  return named;
}

std::string NativePlan::preface(std::string_view comment_mark) const {
  std::string text;
  for (std::string line :
       {fmt::format("{}: {}", library_version, finding.call),
        fmt::format("{}: {}", name_of(finding.failure.kind), finding.failure.message)}) {
    // Backslashes and unprintable or non-ASCII characters are removed. They could end the comment,
    // continue it, or upset Python's reading of the file's encoding.
    line = printable(line.substr(0, max_comment_bytes));
    std::erase_if(line, [](unsigned char letter) { return letter == '\\' || letter > 0x7f; });
    text += fmt::format("{} {}\n", comment_mark, line);
  }
  return fmt::format(
      "{0} Exits with {1}, or crashes, for as long as this fault is there.\n{0}\n{2}", comment_mark,
      native_fault_status, text);
}

std::string indented(const std::string& lines, std::string_view indentation) {
  std::istringstream stream(lines);
  std::string text;
  for (std::string line; std::getline(stream, line);)
    text += fmt::format("{}{}\n", line.empty() ? "" : indentation, line);
  return text;
}

}  // namespace shapefuzz
