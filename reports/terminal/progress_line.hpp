// Shows a search's progress on standard error.
#pragma once

#include <string>

#include "support/os/clocks.hpp"

namespace shapefuzz {

// Redraws one line on a terminal. Anywhere else, such as in a CI log, it prints a new line at
// intervals.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const std::string& text);
  // Erases the line. Call this before printing anything else.
  void clear();

 private:
  bool is_terminal_;
  int width_shown_ = 0;
  Stopwatch since_printed_;
};

}  // namespace shapefuzz
