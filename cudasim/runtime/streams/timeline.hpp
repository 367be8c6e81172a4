// Checks the order of the tasks that the host gives the device: launches, copies, fills and so on.
//
// Each task runs as soon as it is queued, which is one of the orders that its stream allows. Its
// footprint is kept until the host has waited for it. Two tasks race if their footprints conflict,
// and neither is among those that the other comes after.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/streams/footprint.hpp"
#include "cudasim/runtime/streams/host_guard.hpp"

namespace shapefuzz::cudasim {

// When the host has not waited for this many tasks, they are forgotten as if it had.
constexpr std::size_t max_pending_tasks = 256;

struct TaskSet {
  // The tasks are numbered anew whenever all are forgotten, and a set from before that is empty.
  std::uint64_t numbering = 0;
  std::bitset<max_pending_tasks> members;

  TaskSet& operator|=(const TaskSet& other) {
    if (other.numbering > numbering) *this = other;
    if (other.numbering == numbering) members |= other.members;
    return *this;
  }
};

struct TaskLabel {
  const char* name;   // Such as "a kernel" or "cudaMemsetAsync".
  const char* place;  // Such as "the default stream".
  const void* site;
};

class Timeline {
 public:
  // Forgets every task, without a check.
  void forget();

  // A task's work goes between these two. `end` returns the task with all that it comes after.
  void begin(const TaskLabel& label, TaskSet after);
  TaskSet end();
  // These record what the running task has done.
  void touch(const Region& region, std::size_t offset, std::size_t bytes, bool is_write);
  void note_launch();
  // Calls a function of the host's as the running task.
  void call_host(void (*function)(void*), void* data);

  void host_waits_for(const TaskSet& tasks);
  void host_waits_for_all();
  void explain_host_fault() const { guard_.explain_fault(); }
  // Says that tasks may run side by side from now on.
  void expect_streams() { expects_streams_ = true; }

 private:
  struct Task {
    TaskLabel label;
    Footprint footprint;
    // A launch's footprint is worked out from these pages of the shadow only if it is needed.
    Launch launch;
    std::size_t first_page = 0;
    std::size_t end_page = 0;
    bool is_summarised = false;
    bool reaches_the_host = false;
    // Whether it fenced and then set a flag. A task that reads the flag may come after it.
    bool has_released = false;
  };

  const Footprint& footprint_of(Task& task);
  void check(Task& earlier, Task& later);
  void protect_all_but(const TaskSet& known);

  Vector<Task> tasks_;
  TaskSet host_ = {.numbering = 1};  // Those that the host has waited for.
  TaskSet running_;                  // Those that the running one comes after.
  HostGuard guard_;
  bool expects_streams_ = false;
  bool reaches_the_host_ = false;
};

[[clang::no_destroy]] inline Timeline timeline;

}  // namespace shapefuzz::cudasim
