// Declares the commands and their parsed arguments. Each command returns the exit status, or throws
// Error for status 2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/option_values.hpp"
#include "runs/outputs/finding_writer.hpp"
#include "support/os/in_parallel.hpp"
#include "targets/catalog/catalog.hpp"

namespace shapefuzz {

// Holds the options of all the commands. cli/main.cpp fills it in, and has each option's help text.
struct Arguments {
  Selection selection;
  bool lists_operators = false;
  bool lists_libraries = false;
  std::vector<std::string> case_files;
  std::optional<double> time;
  std::optional<std::int64_t> cases;
  std::optional<std::uint64_t> seed;
  std::optional<int> jobs;
  std::optional<double> timeout;
  std::string out = "out";
  std::string corpus;
  std::vector<std::string> known;
  std::vector<std::string> checkers;  // compute-sanitizer's tools.
  Shard shard;
  bool fails_fast = false;
  bool tries_large = false;
  // These are for `nightly`. `report` also takes `state`, when it merges shards.
  std::optional<std::string> state;
  std::vector<std::string> regressions;
  std::vector<std::string> exports;
  bool skips_standalone = false;
  // These are for `init`, and for `minimize` on .npy files.
  std::string op;
  std::vector<std::string> attributes;
  std::string starter_file;
  bool wants_cuda = false;
  bool wants_python = false;
  bool wants_triton = false;
  std::string shell;

  // These are for `accept`, whose --from is stored in `out`.
  std::vector<std::string> ids;
  std::string accepted_folder = "known";
  std::string why;

  OutputOptions output_options() const {
    return {out, exports, skips_standalone, jobs.value_or(usable_cores())};
  }
};

int run_init(const Arguments& arguments);
int run_list(const Arguments& arguments);
int run_fuzz(const Arguments& arguments);
int run_nightly(const Arguments& arguments);
int run_replay(const Arguments& arguments);
int run_minimize(const Arguments& arguments);
int run_accept(const Arguments& arguments);
int run_report(const Arguments& arguments);
int run_doctor(const Arguments& arguments);
int run_completion(const Arguments& arguments);

}  // namespace shapefuzz
