#include "fuzzers/matching/merge.hpp"

#include <deque>
#include <map>
#include <set>

#include "fuzzers/matching/identity.hpp"

namespace shapefuzz {
namespace {

void add_target(TargetSummary& merged, const TargetSummary& target) {
  // One shard may have been stopped before it reached a target. Its error is dropped if another
  // shard ran cases on that target.
  if (merged.tally.cases == 0 && target.tally.cases > 0) merged.error.clear();
  if (merged.error.empty() && (target.tally.cases > 0 || merged.tally.cases == 0))
    merged.error = target.error;
  merged.tally += target.tally;
  merged.cpu_seconds += target.cpu_seconds;
  const auto keep_highest = []<class Pair>(std::vector<Pair>& all, const std::vector<Pair>& more) {
    for (const Pair& pair : more) {
      const auto found = std::ranges::find(all, pair.first, &Pair::first);
      found == all.end() ? all.push_back(pair)
                         : void(found->second = std::max(found->second, pair.second));
    }
  };
  keep_highest(merged.largest, target.largest);
  keep_highest(merged.typical, target.typical);
  std::erase_if(merged.unreached, [&](const std::string& input_class) {
    return std::ranges::count(target.unreached, input_class) == 0;
  });
  if (!target.coverage.empty() &&
      (merged.coverage.empty() || target.coverage.back().edges > merged.coverage.back().edges))
    merged.coverage = target.coverage;
}

// Returns the files whose counts are to be added, in their given order, so that each run is counted
// once. A merged file is preferred to the files that it was made from, and a finished run to an
// earlier snapshot of it.
std::vector<const RunResults*> files_to_count(std::span<const RunResults> files) {
  std::vector<const RunResults*> by_size;
  for (const RunResults& file : files) by_size.push_back(&file);
  std::ranges::sort(by_size, {}, [](const RunResults* file) {
    return std::tuple(-std::ssize(file->runs),
                      -std::ranges::count(file->runs, true, &RunRecord::is_finished), file);
  });
  std::set<std::string> ids;
  std::vector<const RunResults*> counted;
  for (const RunResults* file : by_size) {
    const auto fresh = std::ranges::count_if(
        file->runs, [&](const RunRecord& run) { return ids.insert(run.id).second; });
    if (fresh > 0 && fresh < std::ssize(file->runs))
      fail(
          "two merged reports share only some of their runs, so their counts cannot be added; name the runs themselves");
    if (fresh > 0 || file->runs.empty()) counted.push_back(file);
  }
  std::ranges::sort(counted);
  return counted;
}

// Indexes the findings that are already in the merged results, to find the one that a further
// finding duplicates.
class KeptFindings {
 public:
  struct Kept {
    std::vector<Finding> RunResults::* list;
    std::size_t index;
    Comparable comparable;
  };

  // Prepares a finding for comparison. The finding must outlive this object.
  Comparable prepare(const Finding& finding) {
    const auto [place, is_new] = targets_.try_emplace(finding.target);
    TargetFindings& target = place->second;
    if (is_new && !finding.signature.empty()) {
      try {
        target.contract.emplace(finding.signature,
                                Capabilities{.has_own_reference = finding.has_own_reference});
        target.features = features_of(*target.contract);
      } catch (const SignatureError&) {  // NOLINT(bugprone-empty-catch)

        // Without a contract, this target's findings are compared by id and symptom.
      }
    }
    return {finding, target.contract ? &*target.contract : nullptr, target.features};
  }

  // Returns the kept finding that `later` duplicates, or null.
  const Kept* find(const Comparable& later) {
    TargetFindings& target = targets_[later.finding->target];
    const Finding& finding = *later.finding;
    // A known finding has the same id in every run, so it is matched by id alone. It must not
    // absorb a finding that was reported as new.
    const auto is_same = [&](const Kept& earlier) {
      const Finding& other = *earlier.comparable.finding;
      if (finding.is_known || other.is_known) return finding.id == other.id;
      return is_same_finding(later, earlier.comparable);
    };
    const auto same_id = target.by_id.find(finding.id);
    if (same_id != target.by_id.end() && is_same(*same_id->second)) return same_id->second;
    const auto found = std::ranges::find_if(target.kept, is_same);
    return found == target.kept.end() ? nullptr : &*found;
  }

  // Appends the finding to a list of `merged`, with a numbered suffix if its id is taken.
  void keep(RunResults& merged, std::vector<Finding> RunResults::* list, Comparable comparable) {
    const Finding& original = *comparable.finding;
    Finding& finding = (merged.*list).emplace_back(original);
    for (int& number = ids_[original.id]; number++ > 0;) {
      finding.id = numbered_id(original.id, number);
      if (ids_.try_emplace(finding.id, 1).second) break;
    }
    TargetFindings& target = targets_[original.target];
    target.by_id.emplace(finding.id, &target.kept.emplace_back(Kept{list, (merged.*list).size() - 1,
                                                                    std::move(comparable)}));
  }

 private:
  struct TargetFindings {
    std::optional<Contract> contract;
    std::vector<Feature> features;
    std::deque<Kept> kept;
    std::map<std::string, const Kept*> by_id;
  };

  std::map<std::string, TargetFindings> targets_;
  // How many findings have asked for each id.
  std::map<std::string, int> ids_;
};

// Merges one list of one file. Findings of the same file are never merged with each other, since
// their run has already told them apart with more evidence than the file holds.
void add_findings(RunResults& merged, KeptFindings& kept_findings,
                  std::vector<Finding> RunResults::* list, const RunResults& file) {
  std::vector<Comparable> added;
  for (const Finding& finding : file.*list) {
    Comparable comparable = kept_findings.prepare(finding);
    const KeptFindings::Kept* kept = kept_findings.find(comparable);
    const bool is_in_this_file =
        kept != nullptr && kept->list != list &&
        std::ranges::count(file.*kept->list, kept->comparable.finding->id, &Finding::id) > 0 &&
        kept->comparable.finding->id != finding.id;
    if (kept == nullptr || is_in_this_file) {
      added.push_back(std::move(comparable));
    } else if (list == &RunResults::findings) {
      Finding& earlier = merged.findings[kept->index];
      earlier.is_known &= finding.is_known;
      // A run that was cut short may have left a finding with no scopes.
      if (earlier.scopes.empty()) {
        earlier.scopes = finding.scopes;
        earlier.baseline = finding.baseline;
      }
      earlier.is_regressed = (earlier.is_regressed || finding.is_regressed) && !earlier.is_known;
    }
  }
  for (Comparable& comparable : added) kept_findings.keep(merged, list, std::move(comparable));
}

}  // namespace

RunResults merge(std::span<const RunResults> files) {
  RunResults merged;
  std::map<std::string, std::size_t> places;
  std::vector<const RunResults*> counted = files_to_count(files);
  for (const RunResults* file : counted) {
    std::ranges::copy(file->runs, std::back_inserter(merged.runs));
    for (const FileCoverage& coverage : file->line_coverage)
      add_line_coverage(merged.line_coverage, coverage);
    for (const TargetSummary& target : file->targets) {
      const auto [place, is_new] = places.try_emplace(target.name, merged.targets.size());
      is_new ? merged.targets.push_back(target) : add_target(merged.targets[place->second], target);
    }
  }
  KeptFindings kept_findings;
  // Finished runs go first, so that the unshrunk findings of an interrupted run are matched against
  // their scopes.
  std::ranges::sort(counted, {}, [](const RunResults* file) {
    return std::pair(!std::ranges::all_of(file->runs, &RunRecord::is_finished), file);
  });
  // The order of the lists matters: a fault that any run met is not fixed, and a fault that any run
  // saw fixed has been checked.
  for (const auto& [name, list] : finding_lists) {
    for (const RunResults* file : counted) add_findings(merged, kept_findings, list, *file);
  }
  return merged;
}

}  // namespace shapefuzz
