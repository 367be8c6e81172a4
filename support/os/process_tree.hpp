// What /proc says of a process and of those that it has started.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz {

std::vector<pid_t> children_of(pid_t id);
// The process itself, and then all its descendants.
std::vector<pid_t> family_of(pid_t id);

// Whether it was started with this "NAME=value" in its environment.
bool has_setting(pid_t id, const std::string& setting);

struct Footprint {
  std::int64_t resident_bytes = 0;
  // Threads and processes, with those that have ended and not been waited for.
  std::int64_t tasks = 0;
};

// Of the whole family.
Footprint footprint_of(pid_t id);

}  // namespace shapefuzz
