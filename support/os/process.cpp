#include "support/os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <string_view>

#include "support/base/error.hpp"
#include "support/os/clocks.hpp"
#include "support/os/process_tree.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t max_output = std::size_t{64} << 20;

// This process is a subreaper, so it inherits whatever its children leave running. This set tells
// the children that it started itself from those orphans.
std::mutex children_lock;
std::set<pid_t> started_children;

// Returns an environment variable that marks every descendant of this process. A shell may have
// left this process children of its own, which lack the variable and must not be killed.
std::string descendant_marker() { return fmt::format("SHAPEFUZZ_STARTED_BY={}", getpid()); }

// Kills and reaps the orphans that this process has inherited. It repeats, since killing an orphan
// makes orphans of that one's children.
void kill_orphans() {
  for (bool has_found_one = true; std::exchange(has_found_one, false);) {
    for (const pid_t child : children_of(getpid())) {
      if (started_children.contains(child)) continue;
      const bool is_ours = has_setting(child, descendant_marker());
      for (const pid_t member : is_ours ? family_of(child) : std::vector<pid_t>())
        kill(member, SIGKILL);
      has_found_one |= Process::reap_child(child, is_ours).has_value();
    }
  }
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Returns the settings, followed by the inherited variables that they do not override.
std::vector<std::string> merged_environment(std::vector<std::string> settings) {
  settings.push_back(descendant_marker());
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const auto overrides = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(settings.begin(), settings.end(), overrides)) settings.emplace_back(inherited);
  }
  return settings;
}

double seconds_of(const timeval& time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

Process::Process(const ProcessSetup& setup) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Each descriptor is first copied to a number above all the destinations, since one's source may
  // be another's destination.
  std::vector<Descriptor> copies;
  const int count = static_cast<int>(setup.descriptors.size());
  for (int number = 0; number < count; ++number) {
    if (setup.descriptors[number] < 0) {
      posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
    } else {
      copies.emplace_back(fcntl(setup.descriptors[number], F_DUPFD_CLOEXEC, count));
      posix_spawn_file_actions_adddup2(&actions, copies.back().number(), number);
    }
  }
  const std::vector<std::string> environment = merged_environment(setup.environment);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const std::scoped_lock guard(children_lock);
  const int error =
      posix_spawnp(&id_, setup.command.at(0).c_str(), &actions, nullptr,
                   pointers_to(setup.command).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot run {}: {}", setup.command[0], std::strerror(error));
  started_children.insert(id_);
}

Process::~Process() {
  send_signal(SIGKILL);
  wait();
}

void Process::send_signal(int signal) const {
  if (!ended_) kill(id_, signal);
}

bool Process::has_ended() { return reap(false); }

double Process::cpu_seconds() const {
  clockid_t clock = 0;
  if (ended_ || clock_getcpuclockid(id_, &clock) != 0) return ending_.cpu_seconds;
  return seconds_on(clock);
}

const Process::Ending& Process::wait() {
  reap(true);
  return ending_;
}

bool Process::reap(bool may_wait) {
  if (ended_) return true;
  const std::optional<Ending> ending = reaper_(id_, may_wait);
  if (!ending) return false;
  ending_ = *ending;
  const std::scoped_lock guard(children_lock);
  started_children.erase(id_);
  kill_orphans();
  return ended_ = true;
}

std::optional<Process::Ending> Process::reap_child(pid_t id, bool may_wait) {
  int status = 0;
  rusage usage{};
  if (TEMP_FAILURE_RETRY(wait4(id, &status, may_wait ? 0 : WNOHANG, &usage)) == 0)
    return std::nullopt;
  return Ending{.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
}

CommandResult run_command(const Command& command, const std::vector<std::string>& environment) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot create a pipe: {}", std::strerror(errno));
  const Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);
  Process process({command, {-1, theirs.number(), theirs.number()}, environment});
  theirs = Descriptor();

  CommandResult result;
  std::array<char, 1 << 16> chunk{};
  for (pollfd output{ours.number(), POLLIN};;) {
    // A process that the command left running may hold the pipe open. has_ended() kills such
    // processes once the command has ended.
    const bool has_ended = process.has_ended();
    if (poll(&output, 1, 50) <= 0) {
      if (has_ended) break;
      continue;
    }
    const ssize_t size = TEMP_FAILURE_RETRY(read(ours.number(), chunk.data(), chunk.size()));
    if (size <= 0) break;
    result.output.append(chunk.data(), size);
    if (result.output.size() > 2 * max_output) result.output.erase(0, max_output);
  }
  const Process::Ending& ending = process.wait();
  result.exit_code = ending.signal != 0 ? 128 + ending.signal : ending.exit_code;
  return result;
}

}  // namespace shapefuzz
