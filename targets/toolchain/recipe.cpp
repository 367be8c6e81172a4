#include "targets/toolchain/recipe.hpp"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "support/base/error.hpp"
#include "targets/toolchain/depfile.hpp"

namespace shapefuzz {
namespace {

// Waits for a free core, and holds it for as long as it lives.
class CoreReservation {
 public:
  CoreReservation() {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [] { return free_cores_ > 0; });
    --free_cores_;
  }
  CoreReservation(const CoreReservation&) = delete;
  CoreReservation& operator=(const CoreReservation&) = delete;
  ~CoreReservation() {
    const std::lock_guard lock(mutex_);
    ++free_cores_;
    released_.notify_one();
  }

 private:
  static inline std::mutex mutex_;
  static inline std::condition_variable released_;
  static inline unsigned free_cores_ = std::max(1U, std::thread::hardware_concurrency());
};

// Fixing one compile error can uncover another, so a command may need several retries. The limit
// ends the loop if the fixes never converge.
constexpr int max_retries = 5;

void run_step(Command command, const Recipe& recipe) {
  const CoreReservation core;
  CommandResult result = run_command(command);
  for (int round = 0; result.exit_code != 0 && recipe.fix_command && round < max_retries; ++round) {
    std::optional<Command> fixed = recipe.fix_command(command, result.output);
    if (!fixed) break;
    command = std::move(*fixed);
    result = run_command(command);
  }
  if (result.exit_code == 0) return;
  if (result.output.ends_with('\n')) result.output.pop_back();
  if (result.output.empty()) {
    result.output = fmt::format("{} ended with status {}", command[0], result.exit_code);
  }
  fail("cannot {}:\n{}", recipe.purpose, result.output);
}

}  // namespace

std::vector<Path> run_recipe(const Recipe& recipe, const Path& folder) {
  std::set<Path> inputs(recipe.other_inputs.begin(), recipe.other_inputs.end());
  for (const Stage& stage : recipe.stages(folder)) {
    std::vector<std::future<void>> steps;
    for (const Command& command : stage) {
      inputs.emplace(command[0]);
      steps.push_back(std::async(std::launch::async, run_step, command, std::cref(recipe)));
    }
    for (std::future<void>& step : steps) step.get();
  }
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() != ".d") continue;
    for (const Path& input : parse_depfile(read_file(file))) inputs.insert(input);
  }
  return {inputs.begin(), inputs.end()};
}

std::string dry_run_output(const Recipe& recipe) {
  const CoreReservation core;
  std::string output;
  for (const Command& command : recipe.dry_runs) output += run_command(command).output;
  return output;
}

}  // namespace shapefuzz
