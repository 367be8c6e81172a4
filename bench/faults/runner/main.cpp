// Parses the command line of `./dev bench faults`, and runs the benchmark.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/faults/runner/benchmark.hpp"

int main(int argc, char** argv) try {
  shapefuzz::bench::Options options;
  CLI::App app("Measures shapefuzz on kernels with planted faults.", "./dev bench faults");
  app.option_defaults()->always_capture_default()->delimiter(',');
  app.add_option("GLOB", options.globs, "Pairs, by name or by cause");
  app.add_option("--device", options.devices)->check(CLI::IsMember(options.devices));
  app.add_option("--parts", options.parts, "Faulty forms, right forms, and usual tests of both")
      ->check(CLI::IsMember(options.parts));
  app.add_option("--seeds", options.seeds, "Each pair is measured once with each");
  app.add_option("--right-cases", options.right_cases, "Cases for each right form")
      ->check(CLI::PositiveNumber);
  app.add_option("--rule-cases", options.rule_cases, "Fresh cases for each rule")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--after", options.cpu_seconds_after_finding,
                 "CPU seconds of search after the first finding")
      ->check(CLI::NonNegativeNumber);
  app.add_flag("--verbose", options.is_verbose, "Show each finding, and where its rule is wrong");
  // Otherwise these options would consume the globs that follow them as further values.
  for (const char* list : {"--device", "--parts", "--seeds"})
    app.get_option(list)->allow_extra_args(false);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  shapefuzz::bench::run_benchmark(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fault benchmark: %s\n", error.what());
  return 2;
}
