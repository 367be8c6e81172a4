// Escapes users' text for HTML, SVG, XML and Markdown.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz {

// Replaces bytes that are not valid UTF-8 with U+FFFD.
std::string as_utf8(std::string_view text);

// Escapes text for an element's content or a quoted attribute. The result is valid UTF-8, without
// the characters that XML forbids.
std::string escaped(std::string_view text);

// Writes every byte as %XX, except for letters, digits and `-._~/`.
std::string percent_encoded(std::string_view text);

// These wrap any text so that Markdown shows it literally, as a block or within a line.
std::string code_block(std::string_view text, std::string_view language = "text");
std::string code_span(std::string_view text);

}  // namespace shapefuzz
