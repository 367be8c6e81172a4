#include "bench/faults/runner/scoreboard.hpp"

namespace shapefuzz::bench {
namespace {

constexpr const char* group_format = "{:<24}{:>14}{:>14}{:>14}{:>14}{:>16}{:>16}\n";
constexpr int64_t max_values_shown = 12;

// Returns whether a rule was right on 99% of the cases, the bar that docs/benchmarks.md reports.
bool is_accurate(int right, int cases) { return 100 * right >= 99 * cases; }

std::string text_of(const Case& c) {
  std::string text;
  for (const auto& [name, value] : c.attrs) text += name.str() + "=" + to_text(value) + " ";
  for (const std::optional<Tensor>& input : c.inputs) {
    if (!input) continue;
    text += to_text(*input) + " {";
    for (int64_t position = 0; position < std::min(input->size(), max_values_shown); ++position)
      text += (position == 0 ? "" : " ") + input->element_text(position);
    text += input->size() > max_values_shown ? " ...} " : "} ";
  }
  return text;
}

void print_finding(const Finding& finding) {
  fmt::print("    {}: {}\n      {}\n      {}\n", name_of(finding.failure.kind),
             finding.failure.message, text_of(finding.smallest),
             finding.rule ? finding.rule->text() : "no rule");
}

void print_spread(const char* what, std::vector<double> seconds) {
  if (seconds.empty()) return;
  std::ranges::sort(seconds);
  const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
  fmt::print("{}: median {:.2f} s, longest {:.2f} s\n", what, median, seconds.back());
}

}  // namespace

std::string Scoreboard::Fraction::text() const {
  return of == 0 ? "-" : fmt::format("{}/{} {:3.0f}%", count, of, std::floor(100.0 * count / of));
}

std::array<Scoreboard::Group*, 3> Scoreboard::groups_of(const Pair& pair) {
  return {&by_cause_[pair.cause], pair.is_numerical ? &numerical_ : &structural_, &all_};
}

void Scoreboard::add_faulty(const Pair& pair, const FuzzResult& result, const RuleScore& score) {
  const Finding* first = result.findings.empty() ? nullptr : &result.findings.front();
  const bool is_found = first != nullptr && first->cpu_seconds_to_find <= cpu_limit_;
  const std::string shapes = is_found ? shapes_of(*pair.faulty.contract, first->smallest) : "";
  const auto order = size_of_shapes(shapes) <=> size_of_shapes(pair.smallest);
  const bool has_accurate_rule =
      is_found && score.cases() > 0 && is_accurate(score.right(), score.cases());
  for (Group* group : groups_of(pair)) {
    group->found.add(is_found);
    group->found_once.add(is_found && result.findings.size() == 1);
    group->smallest.add(is_found && order <= 0);
    group->accurate_rule.add(has_accurate_rule);
  }
  rules_right_at_first_.add(has_accurate_rule && is_accurate(score.right_at_first, score.cases()));
  if (!is_found)
    return fmt::print("{:<34}MISSED in {} cases\n", pair.name, result.summary.tally.cases);

  cpu_seconds_to_find_.push_back(first->cpu_seconds_to_find);
  seconds_to_report_.push_back(result.seconds_to_report);
  cpu_seconds_on_findings_.push_back(result.cpu_seconds_on_findings);
  fmt::print("{:<34}{} in {:.2f} CPU-s, reported {:.2f} s later, {} ({:.2f} CPU-s)\n", pair.name,
             name_of(first->failure.kind), first->cpu_seconds_to_find, result.seconds_to_report,
             result.findings.size() == 1 ? "1 finding"
                                         : fmt::format("{} FINDINGS", result.findings.size()),
             result.cpu_seconds_on_findings);
  fmt::print(
      "  {}, {}\n", shapes,
      order == 0 ? "as stated" : (order < 0 ? "SMALLER than " : "LARGER than ") + pair.smallest);
  if (first->rule) {
    fmt::print("  {}: {} on {} of {} ({} of {} fail inside, {} outside)\n", first->rule->text(),
               has_accurate_rule ? "right" : "ONLY right", score.right(), score.cases(),
               score.counts.failing_inside, score.counts.inside, score.counts.failing_outside);
  } else {
    fmt::print("  NO RULE\n");
  }
  if (!is_verbose_) return;
  for (const Finding& finding : result.findings) print_finding(finding);
  for (const Case& c : score.mistakes) fmt::print("    the rule is wrong on {}\n", text_of(c));
}

void Scoreboard::add_right(const FuzzResult& result) {
  right_tally_ += result.summary.tally;
  right_cpu_seconds_ += result.summary.cpu_seconds;
  false_alarms_ += result.findings.size();
  if (is_verbose_)
    fmt::print("  right form: {} cases in {:.2f} CPU-s\n", result.summary.tally.cases,
               result.summary.cpu_seconds);
  for (const Finding& finding : result.findings) {
    fmt::print("  FALSE ALARM on {}\n", finding.target);
    print_finding(finding);
  }
}

void Scoreboard::add_usual(const Pair& pair, bool flags_faulty, bool flags_right) {
  for (Group* group : groups_of(pair)) {
    // A test that fails on both forms has not told them apart.
    group->usual_found.add(flags_faulty && !flags_right);
    group->usual_alarms.add(flags_right);
  }
  fmt::print("  allclose {}\n", flags_right    ? "flags the right form"
                                : flags_faulty ? "finds it"
                                               : "misses it");
}

void Scoreboard::print_group(const std::string& name, const Group& group) {
  fmt::print(group_format, name, group.found.text(), group.found_once.text(), group.smallest.text(),
             group.accurate_rule.text(), group.usual_found.text(), group.usual_alarms.text());
}

void Scoreboard::print_totals() const {
  fmt::print("\n");
  fmt::print(group_format, "", fmt::format("found in {:g} s", cpu_limit_), "one finding",
             "smallest", "rule at 99%", "allclose finds", "allclose alarms");
  for (const auto& [cause, group] : by_cause_) print_group(cause, group);
  fmt::print("\n");
  print_group("structural", structural_);
  print_group("numerical", numerical_);
  print_group("all", all_);
  fmt::print("\n");
  if (rules_right_at_first_.of > 0)
    fmt::print("Rules at 99% when no other data is tried: {}\n", rules_right_at_first_.text());
  print_spread("CPU time to find", cpu_seconds_to_find_);
  print_spread("Wall time from first failure to finding", seconds_to_report_);
  print_spread("CPU time on all of a fault's failures", cpu_seconds_on_findings_);
  if (right_tally_.cases > 0) {
    fmt::print("False alarms: {} in {} cases, {} elements, {:.0f} CPU-s\n", false_alarms_,
               right_tally_.cases, right_tally_.elements, right_cpu_seconds_);
  }
}

}  // namespace shapefuzz::bench
