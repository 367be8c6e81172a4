// Proposes the cases that a RegionMapper runs to learn where a failure occurs: random cases, cases
// near known failures, and cases on both sides of a rule's boundaries.
#pragma once

#include <deque>

#include "core/case/choices.hpp"
#include "core/finding/rule.hpp"
#include "fuzzers/regions/features.hpp"
#include "oracles/contract/contract.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

class ProbeGenerator {
 public:
  // `smallest` is the shrunk failing case. `choices` is the recording of a case that fails in the
  // same way, and may be empty.
  ProbeGenerator(const Contract& contract, const Case& smallest, const Recording& choices);

  // Each of the next four functions makes one attempt, and returns nothing if that gave no case
  // within the signature.
  //
  // Returns a random case, unrelated to the known failures.
  std::optional<Case> fresh();
  // Returns a known failure with some of its dims or recorded choices changed.
  std::optional<Case> near_a_failure();
  // Returns a known failure with one input's values scaled, or one element replaced.
  std::optional<Case> with_other_values();
  // Returns the next queued case or, if there is none, one of the three kinds above.
  // with_other_values() is used only if `varies_values` is set.
  std::optional<Case> next(bool varies_values);

  // Records a failure, so that later cases can be drawn near it. If the last proposal was generated
  // from choices, those are taken to be this failure's.
  void note_failure(const Case& c);
  // Queues neighbours of a passing case, each with one symbol changed. Some take the symbol's value
  // from the smallest failing case.
  void probe_around(const Case& passing);
  // Queues cases on both sides of each of the rule's clauses.
  void probe_boundaries(const Rule& rule, const std::vector<Feature>& features);

 private:
  std::optional<Case> drawn(ChoiceSource& source);
  std::optional<Case> admitted(std::optional<Case> c) const;
  const Case& random_failure();
  int64_t near_dim(int64_t dim);
  void queue_symbol(const Case& c, std::size_t symbol, int64_t value);
  bool is_small_enough(SymbolValues symbols) const;
  void probe_tradeoffs();
  void probe_factors();

  const Contract* contract_;
  Random random_;
  // The known failures. The first is the smallest.
  std::vector<Case> failing_;
  std::vector<Buffer<int64_t>> failing_choices_;
  Buffer<int64_t> last_choices_;
  // The size budget for cases that are drawn near a failure.
  int64_t volume_;
  bool has_probed_factors_ = false;
  // Queued cases are built only when their turn comes, since their tensors may be large.
  std::deque<std::function<std::optional<Case>()>> queue_;
};

}  // namespace shapefuzz
