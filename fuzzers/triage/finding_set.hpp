// Holds the findings of one target in one run. Each failure is matched against their scopes, as
// fuzzers/matching/matching.hpp describes, and a failure that matches none is triaged.
#pragma once

#include <deque>

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

struct FindingListener {
  // Called for a finding, and again, with the same id, if a more severe symptom of it is seen.
  std::function<void(const Finding&)> on_finding = [](const Finding&) {};
  // Called with a new failure as it was first seen, before shrinking. If it returns false, the
  // failure is dropped.
  std::function<bool(const Finding&)> on_first_seen = [](const Finding&) { return true; };
  // Called with that same unshrunk finding, once proper findings have replaced it.
  std::function<void(const Finding&)> on_replaced = [](const Finding&) {};
  // Whether to triage no more failures once there is a new finding.
  bool stops_at_first = false;
};

class FindingSet {
 public:
  // Of the `earlier` findings, those that are known excuse failures. The others only keep their ids
  // if they are found again. The findings must outlive this object.
  FindingSet(const Target& target, std::span<const Finding> earlier, FindingListener listener);

  // Attributes the failure to a finding, making a new one if needed, and does the same for other
  // failures that turn up on the way. `cpu_seconds` is the time spent on the target so far.
  void triage(RemoteRunner& runner, FailingCase failing_case, double cpu_seconds);

  // Runs the baselines of the known findings, and makes a finding of each that has become worse.
  void check_baselines(RemoteRunner& runner);

  // Records that an earlier finding's own case still fails.
  void add_still_failing(RemoteRunner& runner, const Finding& earlier,
                         const FailingCase& failing_case);

  // These take what a search saw in the region at `index` of known_regions: the failures that it
  // counted there, or a case that passed where the process was expected to end.
  void add_repeats(std::size_t index, const Repeats& repeats);
  void relearn_after_pass(RemoteRunner& runner, std::size_t index, const Case& c);

  // After the last search: gives each new finding its final scopes, and a baseline.
  void finish(RemoteRunner& runner);

  // Returns one region for each symptom, for the next search. Without a time limit, samples of a
  // crashing region become rare much sooner, or the search would not end.
  std::vector<KnownRegion> known_regions(bool has_time_limit) const;

  // Whether so much is new that searching on would only add to the list.
  bool is_full() const;
  bool has_failure(bool (*is_sought)(const Failure&)) const;
  bool has_found(const Finding& earlier) const;
  // Returns the findings as they now stand. A rule may have been revised since it was announced.
  std::vector<Finding> findings() const;

 private:
  // One way in which a finding shows.
  struct Symptom : TriagedFailure {
    std::size_t group = 0;
    // The failures that belong to it. An accepted scope never changes.
    std::optional<Matcher> matcher;
    bool is_accepted = false;
    int64_t repeats = 0;
    // How often its rule has been revised for a failure outside it, and for a pass inside it.
    int revisions = 0;
    int revisions_for_passes = 0;
  };

  // The symptoms that are reported as one finding.
  struct Group {
    std::string id;
    // The same finding in an earlier run, if there is one.
    const Finding* earlier = nullptr;
    // The index of the symptom that is reported first.
    std::size_t head = 0;
    bool is_announced = false;
    // These are set once the scopes are final.
    std::optional<std::vector<Scope>> scopes;
    std::vector<std::string> baseline;

    bool is_accepted() const { return earlier != nullptr && earlier->is_known; }
  };

  struct Accepted {
    const Finding* finding;
    Matcher matcher;
  };

  bool attribute_to_known(RemoteRunner& runner, const FailingCase& failing_case,
                          std::deque<FailingCase>& to_triage);
  bool is_taken(const Failure& failure, const Case& c, const Symptom* apart_from = nullptr) const;
  IsTaken taken_apart_from(const Symptom* symptom) const;
  Observe observer_for(RemoteRunner& runner, Symptom& symptom) const;
  Symptom* revisable_symptom_for(const Failure& failure, const Case& c);
  void revise_rule(RemoteRunner& runner, Symptom& symptom, const Case& c);
  void update_matcher(Symptom& symptom) const;
  void add_accepted(RemoteRunner& runner, const Accepted& accepted,
                    const FailingCase& failing_case);
  void add_new(TriagedFailure triaged);
  Group new_group(std::size_t symptom) const;
  std::string unused_id(const std::string& stem) const;
  std::vector<const Symptom*> symptoms_of(std::size_t group) const;
  Finding finding_of(std::size_t group) const;
  void announce();

  const Target& target_;
  const std::vector<Feature> features_;
  std::vector<const Finding*> earlier_;
  std::vector<Accepted> accepted_;
  FindingListener listener_;
  std::deque<Symptom> symptoms_;
  std::vector<Group> groups_;
  // The failure that is being triaged, as it was first seen.
  std::optional<Finding> unshrunk_;
};

}  // namespace shapefuzz
