// Maps the region in which one failure occurs, by running cases near and far.
//
// Most faults depend on shapes, types or indices, and data can only hide them. If the smallest case
// still fails on plain data, every case is run on that, and the rule says nothing of data. The
// same goes for a fault of rounding that often shows on normal data. Only what needs hard values
// gets a rule about them.
#pragma once

#include <functional>
#include <optional>

#include "core/finding/finding.hpp"
#include "fuzzers/regions/learner.hpp"
#include "fuzzers/regions/probe_generator.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {

struct Observation {
  enum class What : std::uint8_t {
    nothing,  // The case was not judged, or could not have shown the failure.
    pass,
    failure,
    other_failure,    // But it would have shown this one too.
    masking_failure,  // It may have hidden this one.
  };

  What what = What::nothing;
  // 1 for a case that ended its process, and more for one that hung.
  int cost = 0;
  // The cost that ends a survey, once its time is up.
  static constexpr int all_there_is = 1000;
};

using Observe = std::function<Observation(const Case&)>;

class RegionMapper {
 public:
  // Which failures the rule is to hold.
  enum class Aim : std::uint8_t {
    this_failure,
    // The same, taking a masking failure as the absence of this one.
    this_failure_alone,
    // The one connected region around the smallest case in which anything goes wrong.
    any_failure,
  };

  // `smallest` fails. `choices` made a case that fails in the same way, and may be empty.
  RegionMapper(const Contract& contract, const Case& smallest, const Recording& choices,
               FailureKind kind);

  // A case that has been run already.
  void note(const Case& c, Observation observation);
  // `is_rounding` if the values are wrong by no more than too few digits would explain.
  void explore(const Observe& observe, bool is_rounding = false);

  // After a case that the rule was wrong about.
  void reconsider(const Case& c, Observation observation, const Observe& observe);
  // These two take in a failure without running any case. The first learns the rule again, and the
  // second only widens it. Call `verify` before the rule is stated.
  void add_failure(const Case& c);
  void widen_to(const Case& c);
  // Checks the rule on fresh cases, and widens it for any that fails outside.
  void verify(const Observe& observe);

  // It holds every failure that the survey has seen, though it may not be worth stating.
  const Rule& rule() const { return rule_; }
  // The same, with room for the failures that another run will draw.
  Rule region() const;
  Rule rule_for(Aim aim) const;
  const RuleCheck& check() const { return check_; }
  bool is_worth_stating() const;
  bool depends_on_data() const { return data_ == Data::hard; }
  bool contains(const Case& c) const { return holds(rule_, c); }
  bool holds(const Rule& rule, const Case& c) const { return Region(rule, features_).contains(c); }

  // Whether another survey's rule holds the failures that this one has kept.
  bool are_failures_in(const Rule& rule) const;

  // By the sizes that the rule speaks of, or else the first.
  ShapeMap map() const;

  // Failing cases that seem to be another fault's.
  std::vector<Case> take_strays() { return std::exchange(strays_, {}); }

 private:
  // What it takes for the failure to show.
  enum class Data : std::uint8_t { plain, normal, hard };

  struct Record {
    std::vector<int64_t> features;
    Observation observation;
    // Kept for a failure, unless it is large.
    std::optional<Case> c;
  };

  Data data_needed(const Observe& observe, bool is_rounding) const;
  void leave_out(std::size_t feature);
  void leave_data_out();
  void leave_idle_settings_out(const Observe& observe);
  void add_band(const Observe& observe);
  std::vector<int64_t> values_of(const Case& c) const;
  Observation look_at(Case& c, const Observe& observe);
  void run_round(const Observe& observe);
  void learn();
  void set_strays_aside();
  void hold_every_failure();
  void check_afresh(const Observe& observe);
  void look_just_outside(const Observe& observe);
  void settle(const Observe& observe);

  const Contract* contract_;
  Case smallest_;
  // Wrong outputs are told apart only by their regions, so some may be another fault's.
  bool may_be_several_;
  // How many sets of plain data a case is given before it counts as a pass.
  int fills_;
  // What one stage of the survey may spend.
  int64_t work_per_stage_;
  std::vector<Feature> features_;
  // Whether each feature may appear in the rule.
  std::vector<bool> is_usable_;
  ProbeGenerator probes_;
  std::vector<Record> records_;
  Data data_ = Data::hard;
  Rule rule_;
  // Where failures have been taken for another fault's.
  Rule foreign_;
  RuleCheck check_;
  std::vector<Case> strays_;
};

}  // namespace shapefuzz
