// Measures the pairs of each device, and prints each result and the totals.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz::bench {

struct Options {
  std::vector<std::string> globs;
  std::vector<std::string> devices = {"cpu", "cuda"};
  std::vector<std::string> parts = {"faulty", "right", "usual"};
  std::vector<std::uint64_t> seeds = {1};
  std::int64_t right_cases = 5000;
  int rule_cases = 200;
  double cpu_seconds_after_finding = 1;
  bool is_verbose = false;
};

// Throws Error if no pair is picked, or if one cannot be run.
void run_benchmark(const Options& options);

}  // namespace shapefuzz::bench
