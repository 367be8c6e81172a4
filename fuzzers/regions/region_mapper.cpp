#include "fuzzers/regions/region_mapper.hpp"

#include "core/case/large.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/regions/band.hpp"
#include "fuzzers/regions/large_rule.hpp"
#include "fuzzers/regions/plain_data.hpp"
#include "fuzzers/regions/switches.hpp"
#include "fuzzers/regions/widening.hpp"

namespace shapefuzz {
namespace {

using enum Observation::What;

// Each round runs probes and then learns the rule again. A round ends early once its cases have
// cost `cost_per_round` (see Observation::cost) or used up the stage's work.
constexpr int rounds = 5;
constexpr int cases_per_round = 110;
constexpr int cost_per_round = 8;
constexpr int64_t min_work_per_stage = 1'500'000;
// If even the smallest case is large, as with a tiled signature, a stage's budget is raised to
// afford this many such cases.
constexpr int64_t smallest_cases_per_stage = 8;

// A check runs up to this many cases inside the rule, and as many outside.
constexpr int cases_to_check = 100;
constexpr int cost_to_check = 10;
constexpr int max_checks = 3;
// This can be large: most tries fall inside the rule and are not run, and most of the rest pass,
// which is cheap.
constexpr int tries_just_outside = 400;
// The search just outside the rule stops once this many failures have been found outside.
constexpr int enough_to_refute = 8;
// These sizes, in elements, limit the time and memory that a large case can take.
constexpr int64_t max_measured_tensor_elements = 100'000;
constexpr int64_t max_kept_case_elements = 100'000;
constexpr int64_t max_band_case_elements = 10'000;
constexpr int cost_of_a_band = 16;

// A rule with one alternative is reported if at least this share of the cases inside it fail.
constexpr double min_failing_share = 0.15;
// A few examples of another fault are enough for it to be triaged separately.
constexpr std::size_t max_unrelated_failures = 8;

// Whether a failure of this kind shows whatever the tensors hold, so that one set of data is
// enough.
bool shows_on_any_data(FailureKind kind) {
  return kind == FailureKind::wrong_shape || kind == FailureKind::rejected_valid ||
         kind == FailureKind::accepted_invalid;
}

// Returns whether an observation counts as a failure or as a pass for `aim`, or nothing if it is to
// be ignored.
std::optional<bool> counts_as_failure(Observation::What what, RegionMapper::Aim aim) {
  if (what == nothing || (what == masking_failure && aim == RegionMapper::Aim::this_failure))
    return std::nullopt;
  return what == failure || (what != pass && aim == RegionMapper::Aim::any_failure);
}

// Learns a rule from the records that `label` marks as failing or passing. If none fails, the rule
// is empty and contains no case.
template <class Records, class Label>
Rule learn_from(const Records& records, const std::vector<Feature>& features, const Label& label) {
  std::vector<Sample> samples;
  for (const auto& record : records) {
    if (const std::optional<bool> fails = label(record.observation))
      samples.push_back({record.features, *fails});
  }
  const auto first_failure = std::ranges::find_if(samples, &Sample::fails);
  if (first_failure == samples.end()) return {};
  std::iter_swap(samples.begin(), first_failure);
  return learn_rule(features, samples);
}

// Whether two alternatives look like one fault, because they share a clause or make a similar test
// of different features. For example, a mishandled tile tail gives "m % 8 != 0 or n % 4 != 0".
bool are_alike(const std::vector<Clause>& a, const std::vector<Clause>& b) {
  const auto is_shared = [&](const Clause& clause) {
    return std::ranges::count(a, clause) > 0 && std::ranges::count(b, clause) > 0;
  };
  return std::ranges::any_of(a, [&](const Clause& x) {
    // A clause such as "rows > 0" is in any rule whose failure needs an element, so sharing it
    // means nothing.
    if (x.modulus == 0 && x.test == Clause::Test::at_least && x.value <= 2) return false;
    return is_shared(x) || std::ranges::any_of(b, [&](const Clause& y) {
             return x.feature != y.feature && x.test == y.test && x.value == y.value &&
                    (x.modulus == 0) == (y.modulus == 0);
           });
  });
}

// What a stage may still spend, in Observation::cost and in work.
struct Budget {
  int cost;
  int64_t work;
  int64_t max_case_work = work;

  bool is_spent() const { return cost <= 0 || work <= 0; }

  // Charges for a case. Returns false, and charges nothing, if it alone exceeds the whole initial
  // budget.
  bool take_work(const Contract& contract, const Case& c) {
    const int64_t needed = work_of(contract, c);
    if (needed > max_case_work) return false;
    work -= needed;
    return true;
  }
};

}  // namespace

RegionMapper::RegionMapper(const Contract& contract, const Case& smallest, const Recording& choices,
                           FailureKind kind)
    : contract_(&contract),
      smallest_(smallest),
      may_be_several_faults_(is_about_outputs(kind)),
      fills_(shows_on_any_data(kind) ? 1 : plain_data_sets),
      work_per_stage_(
          std::max(min_work_per_stage, smallest_cases_per_stage * work_of(contract, smallest))),
      features_(features_of(contract)),
      is_usable_(features_.size(), true),
      probes_(contract, smallest, choices),
      rule_(is_large(smallest) ? rule_from_size(contract, features_, smallest) : Rule::always()) {
  // Computing value features on a huge tensor takes seconds for each case.
  for (std::size_t feature = 0; feature < features_.size(); ++feature) {
    const int input = features_[feature].reads_values_of;
    if (input >= 0 && smallest.has_input(input) &&
        smallest.input(input).size() > max_measured_tensor_elements)
      leave_out(feature);
  }
  note(smallest, {failure});
}

std::vector<int64_t> RegionMapper::values_of(const Case& c) const {
  std::vector<int64_t> values(features_.size(), no_value);
  for (std::size_t feature = 0; feature < features_.size(); ++feature) {
    if (is_usable_[feature]) values[feature] = features_[feature].of(c);
  }
  return values;
}

void RegionMapper::note(const Case& c, Observation observation) {
  if (observation.what == nothing) return;
  const bool is_kept = observation.what == failure && c.input_elements() <= max_kept_case_elements;
  records_.push_back({values_of(c), observation, is_kept ? std::optional(c) : std::nullopt});
  if (observation.what == failure) probes_.note_failure(c);
}

// Runs the smallest case on plain and on normal data, to see which the failure needs.
RegionMapper::Data RegionMapper::data_needed(const Observe& observe, bool is_rounding) const {
  const auto failures_with = [&](auto with_data, int fills, int enough) {
    int failures = 0;
    for (int fill = 0; fill < fills && failures < enough; ++fill)
      failures += observe(with_data(*contract_, smallest_, fill)).what == failure ? 1 : 0;
    return failures;
  };
  const int plain =
      failures_with(with_plain_data, plain_data_sets, is_rounding ? plain_data_sets : 1);
  // A term that is lost from a long sum also gives a small error. Unlike a rounding error, it shows
  // on at least half of the sets of plain data.
  constexpr int64_t max_short_sum = 64;
  const bool is_lost_term =
      2 * plain >= plain_data_sets && smallest_.input_elements() > max_short_sum;
  if (is_rounding && !is_lost_term) {
    const int fills = 2 * normal_fills_for(smallest_);
    // Normal data is used if the failure shows on one set in eight.
    const int enough = (fills + 7) / 8;
    if (failures_with(with_normal_data, fills, enough) == enough) return Data::normal;
  }
  return plain > 0 ? Data::plain : Data::hard;
}

// Adds a feature for the range of values that fail, if there is one: see band.hpp.
void RegionMapper::add_band(const Observe& observe) {
  if (smallest_.input_elements() > max_band_case_elements) return;
  Budget budget{cost_of_a_band, work_per_stage_};
  std::vector<std::pair<Case, Observation>> probes;
  std::optional<Feature> band = find_band(*contract_, smallest_, [&](const Case& c) {
    if (budget.is_spent()) return false;
    const Observation observation = probes.emplace_back(c, observe(c)).second;
    budget.cost -= observation.cost;
    return observation.what == failure;
  });
  if (band && !budget.is_spent()) {
    for (Record& record : records_) record.features.push_back(no_value);
    records_.front().features.back() = band->of(smallest_);
    features_.push_back(std::move(*band));
    is_usable_.push_back(true);
  }
  for (const auto& [c, observation] : probes) note(c, observation);
}

// Bars a feature from the rule, by erasing its value from every record.
void RegionMapper::leave_out(std::size_t feature) {
  is_usable_[feature] = false;
  for (Record& record : records_) record.features[feature] = no_value;
}

void RegionMapper::leave_data_out() {
  for (std::size_t feature = 0; feature < features_.size(); ++feature) {
    const int input = features_[feature].reads_values_of;
    if (input >= 0 && is_data(*contract_, smallest_, input)) leave_out(feature);
  }
}

// Bars a variant, stride or offset from the rule if the smallest case still fails with it changed.
// Most failures seen are mutations of that case and inherit its settings, which the learner would
// otherwise take for a condition.
void RegionMapper::leave_irrelevant_settings_out(const Observe& observe) {
  std::vector<Case> tried;
  bool all_fail = false;
  for (std::size_t feature = 0; feature < features_.size(); ++feature) {
    if (!features_[feature].with_other_settings) continue;
    // One input's stride features are adjacent and give the same cases, so those are run only once.
    if (std::vector<Case> others = features_[feature].with_other_settings(smallest_);
        others != tried) {
      tried = std::move(others);
      all_fail = std::ranges::all_of(tried, [&](const Case& c) {
        const Observation observation = c == smallest_ ? Observation{failure} : observe(c);
        if (observation.what == pass && depends_on_data()) note(c, observation);
        return observation.what != pass;
      });
    }
    if (all_fail) leave_out(feature);
  }
}

// Runs a case on the kind of data that the failure needs, trying several sets until one does not
// pass. Unless the failure needs hard values, `c` is left holding the last set tried.
Observation RegionMapper::run_with_data(Case& c, const Observe& observe) {
  if (!has_switches_on(c)) {
    const Observation observation = observe(c);
    return observation.what == failure ? Observation{masking_failure, observation.cost}
                                       : observation;
  }
  if (depends_on_data()) {
    const Observation observation = observe(c);
    if (observation.what != failure || !may_be_several_faults_) return observation;
    // This fault needs hard values, so a case that also fails on plain data shows a different
    // fault.
    Case plain = with_plain_data(*contract_, c, 0);
    if (observe(plain).what != failure) return observation;
    if (unrelated_failures_.empty()) unrelated_failures_.push_back(std::move(plain));
    return {masking_failure, observation.cost};
  }
  Observation observation;
  const int normal_fills = data_ == Data::normal ? normal_fills_for(c) : 0;
  for (int fill = 0; fill < fills_ + normal_fills && (fill == 0 || observation.what == pass);
       ++fill) {
    c = fill < normal_fills ? with_normal_data(*contract_, std::move(c), fill)
                            : with_plain_data(*contract_, std::move(c), fill - normal_fills);
    observation = observe(c);
  }
  if (observation.what == failure && holds(unrelated_region_, c) && !contains(c))
    observation.what = masking_failure;
  return observation;
}

void RegionMapper::run_round(const Observe& observe) {
  // Learn which cases end the process, so that the budget is not all spent on predictable crashes.
  const Rule costly = learn_from(records_, features_, [](Observation observation) {
    return std::optional(observation.cost > 0);
  });
  Budget budget{cost_per_round, work_per_stage_};
  for (int tries = 0; tries < cases_per_round && !budget.is_spent(); ++tries) {
    std::optional<Case> c = probes_.next(depends_on_data());
    // Each crash costs a new process. Once half of that budget is spent, skip the cases that are
    // predicted to crash, and keep the rest for crashes that are not.
    if (!c || (budget.cost <= cost_per_round / 2 && holds(costly, *c)) ||
        !budget.take_work(*contract_, *c))
      continue;
    const Observation observation = run_with_data(*c, observe);
    budget.cost -= observation.cost;
    note(*c, observation);
  }
}

Rule RegionMapper::rule_for(Aim aim) const {
  if (is_large(smallest_)) return rule_;
  Rule rule = learn_from(records_, features_, [&](Observation observation) {
    return counts_as_failure(observation.what, aim);
  });
  if (aim == Aim::any_failure) rule.alternatives.resize(1);
  return rule;
}

void RegionMapper::learn() {
  rule_ = rule_for(Aim::this_failure);
  for (std::vector<Clause>& clauses : rule_.alternatives) {
    for (const Clause& needed : switches_) {
      if (std::ranges::count(clauses, needed.feature, &Clause::feature) == 0)
        clauses.push_back(needed);
    }
  }
}

void RegionMapper::set_aside(Record& record) {
  record.observation.what = masking_failure;
  if (record.c && unrelated_failures_.size() < max_unrelated_failures)
    unrelated_failures_.push_back(*record.c);
}

// From now on, a failure that has one of these switches off is attributed to a different fault.
void RegionMapper::require(std::vector<Clause> needed) {
  switches_ = std::move(needed);
  for (Record& record : records_) {
    if (record.observation.what == failure && !is_inside(switches(), features_, record.features))
      set_aside(record);
  }
}

// Attributes some failures to a different fault, and takes them out of the rule. On plain data, one
// fault's wrong outputs fill a region with sharp boundaries. So a failure is set aside if it needs
// an alternative unlike the first, or lies outside a rule that contains no pass.
void RegionMapper::set_unrelated_failures_aside() {
  if (!may_be_several_faults_ || data_ != Data::plain) return;
  const Rule whole = rule_;
  std::erase_if(rule_.alternatives, [&](const std::vector<Clause>& clauses) {
    return clauses != whole.alternatives.front() && !are_alike(whole.alternatives.front(), clauses);
  });
  for (const std::vector<Clause>& clauses : whole.alternatives) {
    if (std::ranges::count(rule_.alternatives, clauses) == 0)
      unrelated_region_.alternatives.push_back(clauses);
  }
  const bool fits = std::ranges::none_of(records_, [&](const Record& record) {
    return record.observation.what == pass && is_inside(rule_, features_, record.features);
  });
  for (Record& record : records_) {
    if (record.observation.what != failure || is_inside(rule_, features_, record.features) ||
        !(fits || is_inside(whole, features_, record.features)))
      continue;
    set_aside(record);
  }
}

// Widens the rule until it contains every recorded failure.
void RegionMapper::widen_to_every_failure() {
  for (const Record& record : records_) {
    if (record.observation.what == failure && !is_inside(rule_, features_, record.features))
      rule_ = widened_to_hold(std::move(rule_), features_, record.features);
  }
}

// Counts the failures among new cases inside and outside the rule, in `check_`.
void RegionMapper::check_on_new_cases(const Observe& observe) {
  check_ = {};
  Budget inside{cost_to_check, work_per_stage_};
  Budget outside{cost_to_check, work_per_stage_};
  for (int tries = 0; tries < 6 * cases_to_check && !(inside.is_spent() && outside.is_spent());
       ++tries) {
    // Random cases seldom hit a small region, so later tries alternate with cases near a failure.
    const bool is_near = tries % 2 == 1 && tries > cases_to_check;
    std::optional<Case> c = is_near ? probes_.near_a_failure() : probes_.fresh();
    if (!c) continue;
    const bool is_in = contains(*c);
    Budget& budget = is_in ? inside : outside;
    int& count = is_in ? check_.inside : check_.outside;
    if (count == cases_to_check || budget.is_spent() || !budget.take_work(*contract_, *c)) continue;
    const Observation observation = run_with_data(*c, observe);
    if (observation.cost >= Observation::out_of_time_cost) return;
    budget.cost -= observation.cost;
    note(*c, observation);
    const std::optional<bool> fails = counts_as_failure(observation.what, Aim::this_failure);
    const bool is_another_fault = !is_in && observation.what != failure && observation.what != pass;
    if (!fails || is_another_fault) continue;
    ++count;
    if (*fails) ++(is_in ? check_.failing_inside : check_.failing_outside);
  }
  search_just_outside(observe);
}

// Looks for failures just outside the rule. Most random cases are far from it, and a clause that
// fits the samples by luck is refuted only by a case that is otherwise like the failures.
void RegionMapper::search_just_outside(const Observe& observe) {
  Budget budget{cost_to_check, work_per_stage_};
  for (int tries = 0; tries < tries_just_outside && !rule_.is_always() && !budget.is_spent() &&
                      check_.failing_outside < enough_to_refute;
       ++tries) {
    std::optional<Case> c = depends_on_data() && tries % 2 == 0 ? probes_.with_other_values()
                                                                : probes_.near_a_failure();
    if (!c || contains(*c) || !budget.take_work(*contract_, *c)) continue;
    const Observation observation = run_with_data(*c, observe);
    budget.cost -= observation.cost;
    if (observation.what != failure || contains(*c)) continue;
    note(*c, observation);
    ++check_.outside;
    ++check_.failing_outside;
  }
}

// Learns and checks the rule until a check agrees with it. Cases that refute one rule are used to
// learn the next, which is then checked on new cases.
void RegionMapper::learn_until_confirmed(const Observe& observe) {
  for (int checks = 0; checks < max_checks; ++checks) {
    const Rule checked = rule_;
    learn();
    set_unrelated_failures_aside();
    widen_to_every_failure();
    if (checks > 0 && rule_ == checked && check_.failing_outside == 0) return;
    check_on_new_cases(observe);
    if (check_.failing_outside == 0 && check_.failing_inside == check_.inside) return;
  }
  if (check_.failing_outside > 0) verify(observe);
}

void RegionMapper::verify(const Observe& observe) {
  if (is_large(smallest_)) return;
  for (int checks = 0; checks < max_checks; ++checks) {
    widen_to_every_failure();
    check_on_new_cases(observe);
    if (check_.failing_outside == 0) return;
  }
  widen_to_every_failure();
}

void RegionMapper::explore(const Observe& observe, bool is_rounding) {
  if (is_large(smallest_)) {
    const CheckedRule found = find_large_rule(*contract_, features_, smallest_, observe);
    rule_ = found.rule;
    check_ = found.check;
    return;
  }
  data_ = data_needed(observe, is_rounding);
  depends_on_data() ? add_band(observe) : leave_data_out();
  leave_irrelevant_settings_out(observe);
  // These are found first, since the time may be up when they prove to be needed. A rounding error
  // comes and goes by luck, so it has none.
  std::vector<Clause> needed;
  if (may_be_several_faults_ && !is_rounding)
    needed = switches_needed(*contract_, features_, smallest_,
                             [&](const Case& c) { return observe(c).what == pass; });
  std::erase_if(needed, [&](const Clause& clause) {
    return !is_inside({{{clause}}}, features_, records_.front().features);
  });
  // The rounds end early once two in a row leave the rule unchanged.
  for (int round = 0, unchanged = 0; round < rounds && unchanged < 2; ++round) {
    run_round(observe);
    const Rule before = rule_;
    learn();
    unchanged = rule_ == before && !rule_.is_always() ? unchanged + 1 : 0;
    probes_.probe_boundaries(rule_, features_);
  }
  learn_until_confirmed(observe);
  if (needed.empty() || is_worth_reporting()) return;
  require(std::move(needed));
  learn_until_confirmed(observe);
}

void RegionMapper::relearn_after(const Case& c, Observation observation, const Observe& observe) {
  if (is_large(smallest_)) return;
  Case plain = c;
  // The case's own values may have hidden the failure, so a pass is run again.
  if (observation.what == pass) observation = run_with_data(plain, observe);
  note(plain, observation);
  probes_.probe_around(c);
  run_round(observe);
  learn();
  probes_.probe_boundaries(rule_, features_);
  run_round(observe);
  learn_until_confirmed(observe);
}

void RegionMapper::add_failure(const Case& c) {
  note(c, {failure, 1});
  learn();
  widen_to_every_failure();
}

void RegionMapper::widen_to(const Case& c) {
  note(c, {failure, 1});
  widen_to_every_failure();
}

Rule RegionMapper::region() const {
  return is_large(smallest_) ? rule_ : with_margins(rule_, features_, check_.is_exact());
}

bool RegionMapper::are_failures_in(const Rule& rule) const {
  const Region region(rule, features_);
  return region.contains(smallest_) && std::ranges::all_of(records_, [&](const Record& record) {
           return record.observation.what != failure || !record.c || region.contains(*record.c);
         });
}

bool RegionMapper::is_worth_reporting() const {
  // If many cases pass inside a rule with several alternatives, it probably fits the samples by
  // luck. Such a rule, like "always", must therefore meet a higher standard.
  const bool says_something = rule_.is_always() || rule_.alternatives.size() > 1
                                  ? check_.mostly_fails()
                                  : check_.failing_inside >= min_failing_share * check_.inside;
  // A rule claims that the cases outside it pass, so at least one of those must have been run.
  const bool has_passes_outside = rule_.is_always() || check_.outside > 0;
  return check_.failing_inside > 0 && check_.failing_outside == 0 && has_passes_outside &&
         says_something;
}

}  // namespace shapefuzz
