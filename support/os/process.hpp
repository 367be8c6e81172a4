// Starts, waits for and kills child processes. Arguments are passed unchanged, with no shell.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/os/descriptor.hpp"

namespace shapefuzz {

using Command = std::vector<std::string>;

struct ProcessSetup {
  Command command;
  // Entry i becomes the child's descriptor i. A negative entry stands for /dev/null.
  std::vector<int> descriptors;
  // Variables to add to the parent's environment, or to override in it, as "NAME=value".
  std::vector<std::string> environment;
};

// A running process, which is killed when this object is destroyed. However it ends, the processes
// that it started are killed too.
class Process {
 public:
  struct Ending {
    int exit_code = 0;
    int signal = 0;
    double cpu_seconds = 0;
  };
  // Collects a process's exit status. It returns nothing if `may_wait` is false and the process is
  // still running.
  using Reaper = std::function<std::optional<Ending>(pid_t id, bool may_wait)>;
  static std::optional<Ending> reap_child(pid_t id, bool may_wait);

  explicit Process(const ProcessSetup& setup);
  // Takes charge of a process that is not this one's child, and so needs its own reaper.
  Process(pid_t id, Reaper reaper) : id_(id), reaper_(std::move(reaper)) {}
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void send_signal(int signal) const;
  bool has_ended();
  // Returns the CPU time that the process has used so far. While it runs, that excludes its
  // children's.
  double cpu_seconds() const;
  const Ending& wait();

 private:
  bool reap(bool may_wait);

  pid_t id_ = 0;
  Reaper reaper_ = reap_child;
  bool ended_ = false;
  Ending ending_;
};

struct CommandResult {
  int exit_code = 0;  // 128 + N after signal N, as in a shell.
  // Standard output and standard error together. Of a very long output, only the end is kept.
  std::string output;
};

// Runs a command to its end, with empty standard input.
CommandResult run_command(const Command& command, const std::vector<std::string>& environment = {});

}  // namespace shapefuzz
