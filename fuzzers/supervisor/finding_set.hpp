// The causes found in one target, so that each is reported once and the search can go past it.
#pragma once

#include <deque>

#include "fuzzers/supervisor/investigation.hpp"

namespace shapefuzz {

class Casebook {
 public:
  // Called for a new cause, and again, with the same id, if it later shows in a graver way.
  using Announce = std::function<void(const Finding&)>;

  // `known` are the findings of earlier runs, with the fixed ones last.
  Casebook(const Target& target, std::span<const Finding> known, Announce announce)
      : target_(target), known_(known), announce_(std::move(announce)) {}

  // Also follows up the other failures that turn up on the way. `cpu_seconds` is what the target
  // has had so far.
  void file(Prober& prober, Lead lead, double cpu_seconds);
  // The case passed, though it is in the region of the steering at that index.
  void refute(Prober& prober, std::size_t index, const Case& c);

  // Without a time limit, regions must soon be left alone, or the search would not end.
  std::vector<Steering> steering(bool has_time_limit) const;
  bool has_failure(bool (*is_sought)(const Failure&)) const;
  // As they now stand: a rule may have been redrawn since it was announced.
  std::vector<Finding> findings() const;
  bool has_found(const Finding& known) const;

 private:
  // One way in which a cause shows.
  struct Symptom : Conclusion {
    std::size_t cause = 0;
    int repeats = 0;
    // Repeats that the rule did not foresee, and passes that it did not.
    int surprises = 0;
    int refutations = 0;

    Steering steering() const;
  };

  struct Cause {
    std::string id;
    // The earlier run's finding that it is, if any.
    const Finding* earlier = nullptr;
    // The symptom that stands for it.
    std::size_t gravest = 0;
    bool is_announced = false;
    // Where any of its symptoms shows, if that is more than the region of the one that stands for
    // it.
    std::optional<Rule> whole_rule;
    RuleCheck whole_check;
  };

  Symptom* covering(const Lead& lead);
  const Finding* known_like(const Lead& lead) const;
  void note_repeat(Prober& prober, Symptom& symptom, const Case& c);
  void add(Prober& prober, Conclusion conclusion);
  void draw_whole_region(Prober& prober, std::size_t cause);
  Cause new_cause(std::size_t symptom) const;
  Finding finding_of(std::size_t cause) const;
  void announce();

  const Target& target_;
  std::span<const Finding> known_;
  Announce announce_;
  std::deque<Symptom> symptoms_;
  std::vector<Cause> causes_;
};

}  // namespace shapefuzz
