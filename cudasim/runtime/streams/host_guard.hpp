// Keeps the host off pinned and managed memory that a task may still be using.
//
// What the task writes is poisoned, so that ASan stops at the host's first access. The host may
// read what the task only reads, so that is hashed, and a change is noticed when the next task
// begins or the host next waits.
#pragma once

#include <cstddef>

#include "cudasim/runtime/streams/footprint.hpp"

namespace shapefuzz::cudasim {

class HostGuard {
 public:
  // `task` names what made the touch, as in "a kernel".
  void protect(const Touch& touch, const char* task);
  // Reports a race if the host has changed what was protected, and then protects nothing.
  void check_and_lift();
  void lift();
  // Reports a race if ASan is stopping the process because of this guard.
  void explain_fault() const;

 private:
  struct Protected {
    Touch touch;
    const char* task;
    std::size_t hash;
  };

  [[noreturn]] static void report_early(const Protected& range, const char* verb);

  Vector<Protected> ranges_;
};

}  // namespace shapefuzz::cudasim
