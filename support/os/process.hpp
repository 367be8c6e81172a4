// Child processes. Arguments are passed as they are: no shell is involved.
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
  // Entry i becomes the child's descriptor i. A negative one is /dev/null.
  std::vector<int> descriptors;
  // "NAME=value", over the parent's environment.
  std::vector<std::string> environment;
};

// Killed when it goes out of scope. However it ends, what it has started is killed too.
class Process {
 public:
  struct Ending {
    int exit_code = 0;
    int signal = 0;
    double cpu_seconds = 0;
  };
  // Nothing if the process is still running, which only a call that may not wait can find.
  using Reaper = std::function<std::optional<Ending>(pid_t id, bool may_wait)>;
  static std::optional<Ending> reap_child(pid_t id, bool may_wait);

  explicit Process(const ProcessSetup& setup);
  // Another process's child.
  Process(pid_t id, Reaper reaper) : id_(id), reaper_(std::move(reaper)) {}
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void send_signal(int signal) const;
  bool has_ended();
  // So far, without its children's.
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
  int exit_code = 0;   // 128 + N after signal N, as in a shell.
  std::string output;  // Standard output and standard error together; the end, of a flood.
};

CommandResult run_command(const Command& command, const std::vector<std::string>& environment = {});

}  // namespace shapefuzz
