// One line that is redrawn on a terminal, and is printed now and then anywhere else.
#pragma once

#include <string>

#include "support/os/clocks.hpp"

namespace shapefuzz {

// It writes to standard error.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const std::string& text);
  // Call it before printing anything else.
  void clear();

 private:
  bool is_terminal_;
  int width_shown_ = 0;
  Stopwatch since_printed_;
};

}  // namespace shapefuzz
