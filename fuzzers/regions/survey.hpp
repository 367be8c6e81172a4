// Maps the region in which one failure occurs, by running cases near and far.
#pragma once

#include <functional>
#include <optional>

#include "core/choices.hpp"
#include "core/random.hpp"
#include "fuzzers/regions/learner.hpp"

namespace shapefuzz {

struct SurveyTest {
  // Nothing if the case says nothing either way: it was not judged, or it failed in another way.
  std::function<std::optional<bool>(const Case&)> fails;
  // Failures that end a process are dear, so there may be a limit on them.
  int most_failures = 400;
};

class Survey {
 public:
  // `smallest` fails. `choices` made a case that fails in the same way, and may be empty.
  Survey(const Contract& contract, const Case& smallest, const Recording& choices,
         const SurveyTest& test);

  // The best description so far. It serves for steering even if it is not worth stating.
  const Rule& rule() const { return rule_; }
  bool is_worth_stating() const { return score_rule(rule_, traits_, samples_).is_good(); }
  bool contains(const Case& c) const { return Region(rule_, traits_).contains(c); }

  // Takes account of a failure that the rule had missed.
  void add_failure(const Case& c);
  // Takes in the other's samples if the rule for both is no longer than the rule for this one,
  // which suggests that they are one region.
  bool absorb(const Survey& other);

 private:
  std::vector<Trait> traits_;
  std::vector<Sample> samples_;
  Rule rule_;
};

}  // namespace shapefuzz
