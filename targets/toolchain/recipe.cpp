#include "targets/toolchain/recipe.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "support/base/error.hpp"
#include "targets/toolchain/depfile.hpp"
#include "targets/toolchain/locations.hpp"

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

constexpr std::chrono::seconds time_between_announcements(10);

// Returns the output of a command that fails.
std::optional<std::string> run_step(const Command& command) {
  const CoreReservation core;
  CommandResult result = run_command(command);
  if (result.exit_code == 0) return std::nullopt;
  if (result.output.ends_with('\n')) result.output.pop_back();
  if (!result.output.empty()) return result.output;
  return fmt::format("{} ended with status {}", command[0], result.exit_code);
}

struct FailedStage {
  std::size_t number = 0;
  std::string output;
};

// Many files may be compiled at once, and one line speaks for them all.
void announce(const std::string& purpose, std::size_t stage, std::size_t stages) {
  static std::mutex mutex;
  static std::chrono::steady_clock::time_point last;
  const std::lock_guard lock(mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - last < time_between_announcements) return;
  last = now;
  fmt::print(stderr, "Still working to {}: step {} of {}\n", purpose, stage + 1, stages);
}

std::optional<FailedStage> run_stages(const std::vector<Stage>& stages,
                                      const std::string& purpose) {
  auto announce_at = std::chrono::steady_clock::now() + time_between_announcements;
  for (std::size_t number = 0; number < stages.size(); ++number) {
    std::vector<std::future<std::optional<std::string>>> steps;
    for (const Command& command : stages[number])
      steps.push_back(std::async(std::launch::async, run_step, command));
    for (auto& step : steps) {
      for (; step.wait_until(announce_at) == std::future_status::timeout;
           announce_at += std::chrono::seconds(1))
        announce(purpose, number, stages.size());
      if (const std::optional<std::string> output = step.get()) return FailedStage{number, *output};
    }
  }
  return std::nullopt;
}

// Says what to install, if the tools' output shows that a package is missing.
std::string remedy_for(const std::string& output) {
  for (const char* sign : {"unable to find library -lomp", "'omp.h' file not found"}) {
    if (output.find(sign) != std::string::npos)
      return "\nOpenMP needs clang's runtime, or --compiler gcc. " + openmp_remedy();
  }
  return "";
}

// Runs the recipe's own stages, or else a fallback's, and returns those that succeeded.
std::vector<Stage> run_some_way(const Recipe& recipe, const Path& folder) {
  std::vector<Stage> stages = recipe.stages(folder);
  const std::optional<FailedStage> own = run_stages(stages, recipe.purpose);
  if (!own) return stages;
  std::optional<FailedStage> furthest;
  for (const Stages& fallback : recipe.fallbacks) {
    std::optional<FailedStage> failed;
    try {
      stages = fallback(folder);
      failed = run_stages(stages, recipe.purpose);
    } catch (const Error& error) {
      failed = {0, error.what()};
    }
    if (!failed) return stages;
    if (!furthest || failed->number > furthest->number) furthest = failed;
  }
  fail("cannot {}:\n{}{}{}", recipe.purpose, own->output, remedy_for(own->output),
       furthest ? fmt::format("\n\n{} failed too:\n{}", recipe.fallback_name, furthest->output)
                : "");
}

}  // namespace

std::vector<Path> run_recipe(const Recipe& recipe, const Path& folder) {
  std::set<Path> inputs(recipe.other_inputs.begin(), recipe.other_inputs.end());
  for (const Stage& stage : run_some_way(recipe, folder)) {
    for (const Command& command : stage) inputs.emplace(command[0]);
  }
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() != ".d") continue;
    for (const Path& input : parse_depfile(read_file(file))) inputs.insert(input);
  }
  return {inputs.begin(), inputs.end()};
}

Command dry_run_of(Command parse) {
  std::erase_if(parse, [](const std::string& word) { return word == "-MD" || word == "-MMD"; });
  if (Path(parse[0]).filename().string().starts_with("clang")) {
    parse.insert(parse.end(), {"-v", "-ffile-compilation-dir=.", "-M", "-MF", "-", "-o", "-"});
    return parse;
  }
  // GCC takes only one of each of these, and they come last.
  parse.erase(std::ranges::find(parse, "-o"), parse.end());
  const auto depfile = std::ranges::find(parse, "-MF");
  parse.erase(depfile, depfile + 2);
  parse.insert(parse.end(), {"-v", "-M"});
  return parse;
}

std::string dry_run_output(const Recipe& recipe) {
  const CoreReservation core;
  std::string output;
  for (const Command& command : recipe.dry_runs) output += run_command(command).output;
  return output;
}

}  // namespace shapefuzz
