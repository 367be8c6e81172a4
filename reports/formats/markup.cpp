#include "reports/formats/markup.hpp"

#include <fmt/core.h>

#include "support/text/json.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// Returns a run of backticks that is longer than any in the text, so the text cannot close it.
std::string fence_for(std::string_view text, std::size_t min_length) {
  std::string fence(min_length, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

}  // namespace

std::string as_utf8(std::string_view text) { return Json::parse(json_text(text)); }

std::string escaped(std::string_view text) {
  const std::string valid = as_utf8(text);
  std::string result;
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const char letter = valid[at];
    // These are U+FFFE and U+FFFF, which XML forbids.
    if (valid.compare(at, 3, "\xef\xbf\xbe") == 0 || valid.compare(at, 3, "\xef\xbf\xbf") == 0) {
      at += 2;
    } else if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
      result += letter == '&'   ? "&amp;"
                : letter == '<' ? "&lt;"
                : letter == '>' ? "&gt;"
                : letter == '"' ? "&quot;"
                                : "&#39;";
    } else if (static_cast<unsigned char>(letter) >= ' ' || letter == '\n' || letter == '\t') {
      result += letter;
    }
  }
  return result;
}

std::string percent_encoded(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text) {
    const bool is_plain =
        std::isalnum(letter) != 0 ||
        std::string_view("-._~/").find(static_cast<char>(letter)) != std::string_view::npos;
    result += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return result;
}

std::string code_block(std::string_view text, std::string_view language) {
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence_for(text, 3), language, text,
                     text.ends_with('\n') ? "" : "\n");
}

std::string code_span(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "",
                     printable(std::string(text)));
}

}  // namespace shapefuzz
