// Prints each measurement as it comes, and adds it to the totals of one device.
#pragma once

#include <map>

#include "bench/faults/runner/fuzz_run.hpp"
#include "bench/faults/runner/pairs.hpp"
#include "bench/faults/runner/rule_score.hpp"

namespace shapefuzz::bench {

class Scoreboard {
 public:
  Scoreboard(double cpu_limit, bool is_verbose) : cpu_limit_(cpu_limit), is_verbose_(is_verbose) {}

  // `score` is the score of the first finding's rule.
  void add_faulty(const Pair& pair, const FuzzResult& result, const RuleScore& score);
  void add_right(const FuzzResult& result);
  void add_usual(const Pair& pair, bool flags_faulty, bool flags_right);
  void print_totals() const;

 private:
  // A fraction: `count` successes out of `of` trials.
  struct Fraction {
    int count = 0;
    int of = 0;

    void add(bool counts) {
      count += counts ? 1 : 0;
      ++of;
    }
    std::string text() const;
  };

  // One row of the table of totals.
  struct Group {
    Fraction found;
    Fraction found_once;
    Fraction smallest;
    Fraction accurate_rule;
    Fraction usual_found;
    Fraction usual_alarms;
  };

  // Returns the rows that a pair counts in: its cause, numerical or structural, and "all".
  std::array<Group*, 3> groups_of(const Pair& pair);
  static void print_group(const std::string& name, const Group& group);

  double cpu_limit_;
  bool is_verbose_;
  std::map<std::string, Group> by_cause_;
  Group numerical_;
  Group structural_;
  Group all_;
  Fraction rules_right_at_first_;
  std::vector<double> cpu_seconds_to_find_;
  std::vector<double> seconds_to_report_;
  std::vector<double> cpu_seconds_on_findings_;
  Tally right_tally_;
  double right_cpu_seconds_ = 0;
  std::size_t false_alarms_ = 0;
};

}  // namespace shapefuzz::bench
