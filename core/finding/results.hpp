// Holds the results of one run, or of several merged runs: the findings, and what was checked on
// each target.
#pragma once

#include "core/finding/finding.hpp"
#include "core/finding/tally.hpp"

namespace shapefuzz {

struct CoveragePoint {
  double seconds = 0;  // Since this target's search began.
  // The coverage edges reached. A prebuilt library has no coverage, so kinds of case are counted
  // instead.
  int64_t edges = 0;
};

struct TargetSummary {
  std::string name;
  Tally tally;
  double cpu_seconds = 0;
  // The input classes that the signature allows but that were never checked, such as "x holds NaN".
  std::vector<std::string> unreached;
  // Why the target could not be fuzzed to the end, or "".
  std::string error;
  std::string op;
  std::vector<CoveragePoint> coverage;
  // Each symbol's largest value in a case that gave evidence, or failed.
  std::vector<std::pair<std::string, int64_t>> largest;
  // Each of the signature's typical sizes, such as "h = 8", and whether such a case did.
  std::vector<std::pair<std::string, bool>> typical;
};

struct FileCoverage {
  struct Line {
    int number = 0;
    std::string text;
  };

  std::string file;
  int lines = 0;  // The number of lines that have code.
  std::vector<Line> missed;
};

// Merges one file's coverage into the list. A line stays missed only if both have missed it.
void add_line_coverage(std::vector<FileCoverage>& files, const FileCoverage& file);

// Identifies a run whose counts are in a results file, so that merging adds no run twice and
// notices a missing shard.
struct RunRecord {
  std::string id;
  int64_t shard = 0;
  int64_t shards = 1;
  bool is_finished = true;
  // When it began, the Git commit that it tested, and its --seed. Each is empty if it is not known.
  std::string started;
  std::string commit;
  std::string seed;
};

struct RunResults {
  std::vector<TargetSummary> targets;
  std::vector<Finding> findings;
  // Earlier findings whose case now passes.
  std::vector<Finding> fixed;
  // Earlier findings that this run says nothing about, kept so that they are not forgotten.
  std::vector<Finding> not_checked;
  // Findings that an earlier run saw fixed. They are kept so that one that comes back is reported
  // as a regression.
  std::vector<Finding> fixed_earlier;
  std::vector<RunRecord> runs;
  std::vector<FileCoverage> line_coverage;

  bool has_something_new() const { return !std::ranges::all_of(findings, &Finding::is_known); }
  // Returns a sentence for each shard that is missing or did not finish, such as "shard 2/4 is
  // lost: it left no results".
  std::vector<std::string> losses() const;
};

// The lists of findings, with their keys in findings.json. merge() relies on this order.
inline constexpr std::pair<const char*, std::vector<Finding> RunResults::*> finding_lists[] = {
    {"findings", &RunResults::findings},
    {"fixed", &RunResults::fixed},
    {"not_checked", &RunResults::not_checked},
    {"fixed_earlier", &RunResults::fixed_earlier}};

inline constexpr int64_t max_shards = 100'000;

}  // namespace shapefuzz
