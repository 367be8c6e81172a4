// Users' text in HTML, SVG, XML and Markdown.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz {

// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string_view text);

// The same, fit for content and for a quoted attribute. Characters that XML forbids are dropped.
std::string escaped(std::string_view text);

// With all but letters, digits and `-._~/` as %XX.
std::string percent_encoded(std::string_view text);

// Any text, shown as it is by Markdown: in a block, and within a line.
std::string code_block(std::string_view text, std::string_view language = "text");
std::string code_span(std::string_view text);

}  // namespace shapefuzz
