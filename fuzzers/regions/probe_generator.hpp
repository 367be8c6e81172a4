// Proposes the cases that a survey runs: afresh, near those that fail, and at a rule's edges.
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
  // `choices` made a failing case, and may be empty.
  ProbeGenerator(const Contract& contract, const Case& smallest, const Recording& choices);

  // Each gives nothing if its try came to no case that the contract admits.
  std::optional<Case> fresh();
  std::optional<Case> near_a_failure();
  // A failing case with its data changed.
  std::optional<Case> with_other_values();
  // What is queued, and then a mixture of the others.
  std::optional<Case> next(bool varies_values);

  // About the case that was proposed last.
  void note_failure(const Case& c);
  // Queues cases between a passing one and the smallest failing one.
  void look_around(const Case& passing);
  // Queues cases on both sides of each of the rule's clauses.
  void probe_boundaries(const Rule& rule, const std::vector<Feature>& features);

 private:
  std::optional<Case> drawn(ChoiceSource& source);
  std::optional<Case> admitted(std::optional<Case> c) const;
  const Case& some_failure();
  int64_t near_dim(int64_t dim);
  void queue_symbol(const Case& c, std::size_t symbol, int64_t value);
  bool is_modest(SymbolValues symbols) const;
  void probe_trades();
  void probe_factors();

  const Contract* contract_;
  Random random_;
  std::vector<Case> failing_;
  std::vector<Buffer<int64_t>> failing_choices_;
  Buffer<int64_t> last_choices_;
  int64_t volume_;
  bool has_probed_factors_ = false;
  // Each is made only when its turn comes, since the tensors may be large.
  std::deque<std::function<std::optional<Case>()>> queue_;
};

}  // namespace shapefuzz
