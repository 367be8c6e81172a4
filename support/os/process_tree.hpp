// Reads from /proc which processes a process has started, and what resources they use.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz {

std::vector<pid_t> children_of(pid_t id);
// Returns the process itself, followed by all its descendants.
std::vector<pid_t> family_of(pid_t id);

// Whether the process was started with this "NAME=value" in its environment.
bool has_setting(pid_t id, const std::string& setting);

struct Footprint {
  std::int64_t resident_bytes = 0;
  // The number of threads in all the processes, including zombies.
  std::int64_t tasks = 0;
  // The part of the first process's resident bytes that is mapped from files.
  std::int64_t shared_bytes = 0;
};

// Returns the resources that a process and all its descendants use.
Footprint footprint_of(pid_t id);

}  // namespace shapefuzz
