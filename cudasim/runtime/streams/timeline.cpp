#include "cudasim/runtime/streams/timeline.hpp"

#include <algorithm>
#include <cstring>

#include "cudasim/runtime/checks/flags.hpp"

namespace shapefuzz::cudasim {
namespace {

// The shadow of earlier launches is kept while it is small enough to stay in the CPU's cache.
constexpr std::size_t max_kept_cells = 1 << 14;

bool touches_a_flag(const Footprint& footprint, bool of_the_host) {
  return std::ranges::any_of(footprint.touches(), [&](const Touch& touch) {
    return touch.is_strong && (!of_the_host || touch.region.host_bytes != nullptr);
  });
}

}  // namespace

void Timeline::forget() {
  guard_.lift();
  tasks_.clear();
  host_ = {.numbering = host_.numbering + 1};
  reaches_the_host_ = false;
  global_shadow.clear();
}

void Timeline::begin(const TaskLabel& label, TaskSet after) {
  guard_.check_and_lift();
  if (tasks_.size() == max_pending_tasks) forget();
  if (global_shadow.cells().size() > max_kept_cells) {
    for (Task& task : tasks_) {
      if (!expects_streams_ && !task.reaches_the_host) task.end_page = task.first_page;
      footprint_of(task);
    }
    global_shadow.clear();
  }
  running_ = after |= host_;
  const std::size_t pages = global_shadow.touched().size();
  tasks_.push_back({.label = label, .first_page = pages, .end_page = pages});
}

void Timeline::touch(const Region& region, std::size_t offset, std::size_t bytes, bool is_write) {
  Task& task = tasks_.back();
  task.footprint.add({region.label(), offset, offset + bytes, is_write, false, task.label.site});
  task.reaches_the_host |= region.is_host_accessible();
}

void Timeline::note_launch() {
  Task& task = tasks_.back();
  task.launch = current_launch;
  task.end_page = global_shadow.touched().size();
  task.has_released = !device_flags.empty();
  for (const TouchedPage& page : global_shadow.touched().subspan(task.first_page))
    task.reaches_the_host |= page.region.host_bytes != nullptr;
}

void Timeline::call_host(void (*function)(void*), void* data) {
  protect_all_but(running_);
  function(data);
  guard_.check_and_lift();
}

TaskSet Timeline::end() {
  const std::size_t own = tasks_.size() - 1;
  for (std::size_t earlier = 0; earlier < own; ++earlier) {
    if (!running_.members[earlier]) check(tasks_[earlier], tasks_[own]);
  }
  reaches_the_host_ |= tasks_[own].reaches_the_host;
  protect_all_but(host_);
  running_.members.set(own);
  return running_;
}

const Footprint& Timeline::footprint_of(Task& task) {
  if (!std::exchange(task.is_summarised, true)) {
    task.footprint.add(
        global_shadow.touched().subspan(task.first_page, task.end_page - task.first_page),
        task.launch);
    task.footprint.sort();
  }
  return task.footprint;
}

void Timeline::check(Task& earlier, Task& later) {
  const std::optional<Conflict> conflict = footprint_of(earlier).conflict_with(footprint_of(later));
  if (!conflict || (earlier.has_released && touches_a_flag(later.footprint, false))) return;
  const bool are_alike = std::strcmp(earlier.label.place, later.label.place) == 0;
  const bool is_in_a_graph = are_alike && std::strstr(later.label.place, "graph") != nullptr;
  report(Kind::race,
         Text("%s in %s %s byte %zu of %s, which %s in %s %s, with nothing to order the two. It "
              "needs cudaStreamWaitEvent, or the same stream",
              later.label.name, later.label.place, conflict->later.is_write ? "wrote" : "read",
              std::max(conflict->earlier.begin, conflict->later.begin), conflict->later.region.name,
              earlier.label.name,
              is_in_a_graph ? "another branch"
              : are_alike   ? "another"
                            : earlier.label.place,
              conflict->earlier.is_write ? "wrote" : "read"),
         conflict->later.site, conflict->earlier.site);
}

// A kernel that has a flag in the host's memory may be telling the host when it can go on.
void Timeline::protect_all_but(const TaskSet& known) {
  for (std::size_t index = 0; reaches_the_host_ && index < tasks_.size(); ++index) {
    Task& task = tasks_[index];
    if (known.members[index] || !task.reaches_the_host || touches_a_flag(footprint_of(task), true))
      continue;
    for (const Touch& touch : task.footprint.touches()) {
      if (touch.region.host_bytes != nullptr) guard_.protect(touch, task.label.name);
    }
  }
}

void Timeline::host_waits_for(const TaskSet& tasks) {
  guard_.check_and_lift();
  host_ |= tasks;
  if (host_.members.count() == tasks_.size()) return forget();
  protect_all_but(host_);
}

void Timeline::host_waits_for_all() {
  guard_.check_and_lift();
  forget();
}

}  // namespace shapefuzz::cudasim
