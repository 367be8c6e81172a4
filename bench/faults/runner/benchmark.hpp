// Runs the planted-fault benchmark. For each pair of a right and a faulty kernel, it measures
// whether shapefuzz finds the fault and stays silent on the right kernel, and then prints the
// totals for each device.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz::bench {

// The command line. main.cpp describes each option.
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

// Throws Error if the options select no pair, or if a pair cannot be run.
void run_benchmark(const Options& options);

}  // namespace shapefuzz::bench
