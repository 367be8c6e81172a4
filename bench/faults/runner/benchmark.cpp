#include "bench/faults/runner/benchmark.hpp"

#include "bench/faults/runner/scoreboard.hpp"
#include "bench/faults/runner/usual_tests.hpp"
#include "support/base/random.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz::bench {
namespace {

// Returns the CPU seconds of search within which a fault must be found to count.
double cpu_limit_for(const std::string& device) { return device == "cuda" ? 10 : 5; }

void measure(const WorkerConfig& config, const Options& options, const Pair& pair,
             std::uint64_t seed, double cpu_limit, Scoreboard& scoreboard) {
  const auto wants = [&](const char* part) { return std::ranges::count(options.parts, part) > 0; };
  if (wants("faulty")) {
    const FuzzResult result =
        search_for_fault(config, pair.faulty, seed, cpu_limit, options.cpu_seconds_after_finding);
    RuleScore score;
    if (!result.findings.empty() && result.findings[0].rule)
      score = score_rule(config, pair.faulty, *result.findings[0].rule, seed, options.rule_cases);
    scoreboard.add_faulty(pair, result, score);
  } else {
    fmt::print("{}\n", pair.name);
  }
  if (wants("right"))
    scoreboard.add_right(run_cases(config, pair.right, seed, options.right_cases));
  if (wants("usual")) {
    scoreboard.add_usual(pair, fails_usual_tests(config, pair.faulty, seed),
                         fails_usual_tests(config, pair.right, seed));
  }
  std::fflush(stdout);
}

}  // namespace

void run_benchmark(const Options& options) {
  // The runner is in bench/faults of the build folder, beside the modules.
  const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  Symbolizer symbolizer(symbolizer_path);
  const WorkerConfig config{{folder.parent_path().parent_path()}, symbolizer};

  bool has_run = false;
  for (const std::string& device : options.devices) {
    const std::vector<Pair> pairs = load_pairs(config, folder, device, options.globs);
    if (pairs.empty()) continue;
    fmt::print("{}Pairs on {}: {}\n", std::exchange(has_run, true) ? "\n" : "", device,
               pairs.size());
    Scoreboard scoreboard(cpu_limit_for(device), options.is_verbose);
    for (const std::uint64_t seed : options.seeds) {
      fmt::print("\nSeed {}\n", seed);
      for (const Pair& pair : pairs) {
        measure(config, options, pair, combine(seed, stable_hash(pair.name)), cpu_limit_for(device),
                scoreboard);
      }
    }
    scoreboard.print_totals();
  }
  if (!has_run) fail("no pair that is built has such a name or cause");
}

}  // namespace shapefuzz::bench
