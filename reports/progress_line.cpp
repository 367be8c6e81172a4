#include "reports/progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace shapefuzz {
namespace {

constexpr double seconds_between_plain_lines = 10;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(can_redraw()) {}

void ProgressLine::show(const std::string& text) {
  if (is_terminal_) {
    // A line that wraps cannot be drawn over.
    winsize size{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    std::fprintf(stderr, "\r%.*s\033[K", size.ws_col > 0 ? size.ws_col - 1 : 79, text.c_str());
    is_shown_ = true;
  } else if (since_printed_.seconds() >= seconds_between_plain_lines) {
    std::fprintf(stderr, "%s\n", text.c_str());
    since_printed_ = {};
  }
}

void ProgressLine::clear() {
  if (is_shown_) std::fputs("\r\033[K", stderr);
  is_shown_ = false;
}

}  // namespace shapefuzz
