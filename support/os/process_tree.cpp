#include "support/os/process_tree.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

// Returns the /proc folder of each thread. A process may exit at any moment, so an error only ends
// the list.
std::vector<fs::path> threads_of(pid_t id) {
  std::vector<fs::path> threads;
  std::error_code gone;
  for (fs::directory_iterator thread(fmt::format("/proc/{}/task", id), gone), end;
       !gone && thread != end; thread.increment(gone))
    threads.push_back(thread->path());
  return threads;
}

Footprint memory_of(pid_t id) {
  std::int64_t mapped_pages = 0;
  std::int64_t resident_pages = 0;
  std::int64_t shared_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id)) >> mapped_pages >> resident_pages >>
      shared_pages;
  return {.resident_bytes = resident_pages * getpagesize(),
          .shared_bytes = shared_pages * getpagesize()};
}

}  // namespace

std::vector<pid_t> children_of(pid_t id) {
  std::vector<pid_t> children;
  for (const fs::path& thread : threads_of(id)) {
    std::ifstream list(thread / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

std::vector<pid_t> family_of(pid_t id) {
  std::vector<pid_t> family = {id};
  for (std::size_t next = 0; next < family.size(); ++next)
    std::ranges::copy(children_of(family[next]), std::back_inserter(family));
  return family;
}

bool has_setting(pid_t id, const std::string& setting) {
  std::ifstream environment(fmt::format("/proc/{}/environ", id));
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry == setting) return true;
  }
  return false;
}

Footprint footprint_of(pid_t id) {
  Footprint footprint = memory_of(id);
  const std::int64_t own_bytes = footprint.resident_bytes;
  for (const pid_t member : family_of(id)) {
    footprint.tasks += std::ssize(threads_of(member));
    // A forked child shares its parent's pages, so only its memory beyond the parent's is counted.
    if (member != id)
      footprint.resident_bytes +=
          std::max<std::int64_t>(memory_of(member).resident_bytes - own_bytes, 0);
  }
  return footprint;
}

}  // namespace shapefuzz
