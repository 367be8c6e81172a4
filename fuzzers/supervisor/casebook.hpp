// The causes found in one target, so that each is reported once and the search can go past it.
#pragma once

#include "fuzzers/supervisor/investigation.hpp"

namespace shapefuzz {

class Casebook {
 public:
  // `known` are the findings of earlier runs.
  Casebook(const Target& target, std::span<const Finding> known) : target_(target), known_(known) {}

  // Returns a finding if the failure has a cause that is new in this run.
  std::optional<Finding> file(Prober& prober, Lead lead);

  std::vector<Steering> steering() const;
  bool has_hang() const;

 private:
  // One way in which a cause shows.
  struct Symptom : Conclusion {
    int repeats = 0;
    // Repeats that the rule did not foresee.
    int surprises = 0;

    bool is_beyond_rules() const;
  };

  void note_repeat(Symptom& symptom, const Case& c);
  bool meets_rule(const Case& c, const Finding& finding) const;
  bool share_a_region(const Finding& a, const Finding& b) const;
  bool is_known_as(const Finding& finding, const Finding& known) const;
  void name(Finding& finding) const;

  const Target& target_;
  std::span<const Finding> known_;
  std::vector<Symptom> symptoms_;
};

}  // namespace shapefuzz
