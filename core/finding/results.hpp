// What one run, or several that were merged, did and found.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

struct CoveragePoint {
  double seconds = 0;  // Of this target's search.
  // Of the code, or for a prebuilt library, kinds of case.
  int64_t edges = 0;
};

struct TargetSummary {
  std::string name;
  Tally tally;
  double cpu_seconds = 0;
  // The kinds of input that the target's signature allows and that were never checked.
  std::vector<std::string> unreached;
  // Why the target could not be fuzzed to the end, or "".
  std::string error;
  std::string op;
  std::vector<CoveragePoint> coverage;
  // Each symbol's largest value in a case that gave evidence, or failed.
  std::vector<std::pair<std::string, int64_t>> largest;
};

struct FileCoverage {
  struct Line {
    int number = 0;
    std::string text;
  };

  std::string file;
  int lines = 0;  // That have code.
  std::vector<Line> missed;
};

// A line stays missed only if it is missed here too.
void add_line_coverage(std::vector<FileCoverage>& files, const FileCoverage& file);

// Says which runs' counts are in a file, so that none is added twice and a lost shard is missed.
struct RunRecord {
  std::string id;
  int64_t shard = 0;
  int64_t shards = 1;
  bool is_finished = true;
};

struct RunResults {
  std::vector<TargetSummary> targets;
  std::vector<Finding> findings;
  // Earlier findings whose case now passes.
  std::vector<Finding> fixed;
  // Earlier findings that this run says nothing about, kept so that they are not forgotten.
  std::vector<Finding> not_checked;
  // Kept so that one that comes back is seen to have regressed.
  std::vector<Finding> fixed_earlier;
  std::vector<RunRecord> runs;
  std::vector<FileCoverage> line_coverage;

  bool has_something_new() const { return !std::ranges::all_of(findings, &Finding::is_known); }
  // "shard 2/4 is lost: it left no results", for each such, and for each run that was cut short.
  std::vector<std::string> losses() const;
};

inline constexpr std::pair<const char*, std::vector<Finding> RunResults::*> finding_lists[] = {
    {"findings", &RunResults::findings},
    {"fixed", &RunResults::fixed},
    {"not_checked", &RunResults::not_checked},
    {"fixed_earlier", &RunResults::fixed_earlier}};

inline constexpr int64_t max_shards = 100'000;

}  // namespace shapefuzz
