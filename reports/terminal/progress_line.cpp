#include "reports/terminal/progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "support/text/colour.hpp"

namespace shapefuzz {
namespace {

constexpr double seconds_between_plain_lines = 10;

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(is_terminal(STDERR_FILENO)) {}

void ProgressLine::show(const std::string& text) {
  if (is_terminal_) {
    // A line that wraps cannot be drawn over.
    winsize size{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    width_shown_ = size.ws_col > 0 ? size.ws_col - 1 : 79;
    std::fprintf(stderr, "\r%-*.*s", width_shown_, width_shown_, text.c_str());
  } else if (since_printed_.seconds() >= seconds_between_plain_lines) {
    std::fprintf(stderr, "%s\n", text.c_str());
    since_printed_ = {};
  }
}

void ProgressLine::clear() {
  if (width_shown_ > 0) std::fprintf(stderr, "\r%*s\r", width_shown_, "");
  width_shown_ = 0;
}

}  // namespace shapefuzz
