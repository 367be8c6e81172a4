#include "support/text/colour.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace shapefuzz {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

std::string coloured(const std::string& word, Colour colour) {
  if (!is_terminal(STDOUT_FILENO) || !variable("NO_COLOR").empty()) return word;
  return fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(colour), word);
}

}  // namespace shapefuzz
