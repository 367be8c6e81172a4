// Learns the rule that says when one failure occurs, such as "cols > 32 and cols % 8 != 0". It runs
// rounds of cases from a ProbeGenerator, learns a rule from the results after each round, and
// finally checks the rule on cases that it was not learnt from.
//
// Most faults depend on shapes, types or indices, and a case's values can only hide them. So if the
// smallest case still fails on plain data (see plain_data.hpp), every case is run on plain
// data, and the rule does not mention values. A rounding fault that often shows on normal random
// data is treated likewise. Only a fault that needs hard values gets a rule about values.
//
// No rule is learnt for a failure that needs a large case: see large_rule.hpp.
#pragma once

#include <functional>
#include <optional>

#include "core/finding/finding.hpp"
#include "fuzzers/regions/learner.hpp"
#include "fuzzers/regions/probe_generator.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {

// What running one case showed about the failure that is being mapped.
struct Observation {
  enum class What : std::uint8_t {
    nothing,  // The case was not judged, or could not have shown the failure.
    pass,
    failure,
    other_failure,    // A different failure, which would not have hidden this one.
    masking_failure,  // A different failure, which may have hidden this one.
  };

  What what = What::nothing;
  // The price of the run, in process restarts: 0 if the process survived, and more for a hang than
  // for a crash.
  int cost = 0;
  // A cost that exceeds every budget. Reporting it ends the mapping, as when time is up.
  static constexpr int out_of_time_cost = 1000;
};

// Runs a case on the target.
using Observe = std::function<Observation(const Case&)>;

class RegionMapper {
 public:
  // Which observations count as failures when a rule is learnt.
  enum class Aim : std::uint8_t {
    // The failure that is being mapped. Cases with a masking failure are ignored.
    this_failure,
    // The failure that is being mapped. Cases with a masking failure count as passes.
    this_failure_alone,
    // Any failure. Only the rule's first alternative, which contains the smallest case, is kept.
    any_failure,
  };

  // `smallest` is the shrunk failing case. `choices` is the recording of a case that fails in the
  // same way, and may be empty.
  RegionMapper(const Contract& contract, const Case& smallest, const Recording& choices,
               FailureKind kind);

  // Records the result of a case that has already been run.
  void note(const Case& c, Observation observation);
  // Runs cases, learns the rule and checks it. Set `is_rounding` if the output's error is small
  // enough to be a loss of precision.
  void explore(const Observe& observe, bool is_rounding = false);

  // Runs more cases and learns the rule again, after a case that the rule predicted wrongly.
  void relearn_after(const Case& c, Observation observation, const Observe& observe);
  // These two record a failure without running any case. add_failure() learns the rule again, and
  // widen_to() only widens it to contain the case. Call verify() before reporting the rule.
  void add_failure(const Case& c);
  void widen_to(const Case& c);
  // Checks the rule on fresh cases, and widens it for any that fails outside.
  void verify(const Observe& observe);

  // Returns the current rule. It contains every failure recorded, but may be too vague to report:
  // see is_worth_reporting().
  const Rule& rule() const { return rule_; }
  // Returns the rule with its thresholds moved outwards, so that it also contains the failures that
  // another run will draw.
  Rule region() const;
  // Learns a rule from the cases recorded so far, without running any.
  Rule rule_for(Aim aim) const;
  const RuleCheck& check() const { return check_; }
  // Whether the check supports the rule well enough to show it to the user.
  bool is_worth_reporting() const;
  bool depends_on_data() const { return data_ == Data::hard; }
  bool contains(const Case& c) const { return holds(rule_, c); }
  // Returns the switches that the failure needs, if it has no rule. See switches.hpp.
  Rule switches() const { return {{switches_}}; }
  bool has_switches_on(const Case& c) const { return holds(switches(), c); }
  bool holds(const Rule& rule, const Case& c) const { return Region(rule, features_).contains(c); }

  // Whether `rule`, which is usually another mapper's, contains all the failing cases kept here.
  bool are_failures_in(const Rule& rule) const;

  // Returns the recorded cases as points for a picture. The two axes are sizes that vary,
  // preferably those that the rule mentions.
  ShapeMap map() const;

  // Returns, and then forgets, the failing cases that seem to come from a different fault.
  std::vector<Case> take_unrelated_failures() { return std::exchange(unrelated_failures_, {}); }

 private:
  // The data that the failure needs in order to show.
  enum class Data : std::uint8_t { plain, normal, hard };

  struct Record {
    std::vector<int64_t> features;
    Observation observation;
    // The case itself is kept only for a failure, and only if it is small.
    std::optional<Case> c;
  };

  Data data_needed(const Observe& observe, bool is_rounding) const;
  void leave_out(std::size_t feature);
  void leave_data_out();
  void leave_irrelevant_settings_out(const Observe& observe);
  void add_band(const Observe& observe);
  std::vector<int64_t> values_of(const Case& c) const;
  Observation run_with_data(Case& c, const Observe& observe);
  void run_round(const Observe& observe);
  void learn();
  void set_unrelated_failures_aside();
  void set_aside(Record& record);
  void require(std::vector<Clause> needed);
  void widen_to_every_failure();
  void check_on_new_cases(const Observe& observe);
  void search_just_outside(const Observe& observe);
  void learn_until_confirmed(const Observe& observe);

  const Contract* contract_;
  Case smallest_;
  // Whether the failures seen may come from several faults. This is so for wrong outputs, which can
  // be told apart only by their regions.
  bool may_be_several_faults_;
  // How many sets of plain data a case is given before it counts as a pass.
  int fills_;
  // The total work, by work_of(), that one round or one side of a check may spend.
  int64_t work_per_stage_;
  std::vector<Feature> features_;
  // Whether each feature may appear in the rule.
  std::vector<bool> is_usable_;
  ProbeGenerator probes_;
  std::vector<Record> records_;
  Data data_ = Data::hard;
  Rule rule_;
  // The region whose failures have been attributed to a different fault.
  Rule unrelated_region_;
  std::vector<Clause> switches_;
  RuleCheck check_;
  std::vector<Case> unrelated_failures_;
};

}  // namespace shapefuzz
