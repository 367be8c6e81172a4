// Turns addresses in a dead worker into source lines, through one long-lived llvm-symbolizer.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/finding/finding.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

// Safe to share between threads.
class Symbolizer {
 public:
  // The program is looked for when it is first needed, since Python's kernels never need it.
  explicit Symbolizer(Path (*find_program)()) : find_program_(find_program) {}

  // Returns the frames at an address, innermost first. There is always one, and more if functions
  // were inlined there.
  std::vector<Frame> frames_at(const std::string& module, std::uintptr_t offset);

 private:
  std::string ask(const std::string& line);
  std::vector<Frame> look_up(const std::string& module, std::uintptr_t offset);

  Path (*find_program_)();
  std::mutex lock_;
  Descriptor channel_;
  std::map<std::string, Descriptor> modules_;
  std::optional<Process> process_;
  std::map<std::pair<std::string, std::uintptr_t>, std::vector<Frame>> known_;
};

}  // namespace shapefuzz
