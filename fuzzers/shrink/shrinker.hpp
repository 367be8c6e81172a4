// Makes a failing case small and plain. It works on cases, and knows a failure only through the
// test that it is given, so it serves crashes as well as wrong values.
//
// Each pass proposes simpler cases, smallest first: one that passes is cheap to try, while one
// that crashes costs a process. Passes repeat until none makes progress.
#pragma once

#include <functional>

#include "core/case/choices.hpp"
#include "fuzzers/generate/edits.hpp"

namespace shapefuzz {

struct ShrinkTest {
  // It is asked only about cases that the contract admits.
  std::function<bool(const Case&)> still_fails;
  std::function<bool()> is_out_of_time = [] { return false; };
};

// `choices` made the case, and may be empty.
Case shrink(const Contract& contract, Case failing, const Recording& choices,
            const ShrinkTest& test);

// What the passes share.
class Shrinker {
 public:
  Shrinker(const Contract& promised, Case failing, const ShrinkTest& test)
      : contract(promised), best_(std::move(failing)), test_(test) {}

  const Contract& contract;

  const Case& best() const { return best_; }
  int improvements() const { return improvements_; }
  bool is_out_of_time() const { return test_.is_out_of_time(); }

  // Keeps the candidate if it differs and still fails. The caller sees to it that it is simpler.
  bool attempt(std::optional<Case> candidate);

 private:
  Case best_;
  const ShrinkTest& test_;
  int improvements_ = 0;
};

// Finds a low value at which `attempt` succeeds, given that `current` does. With `thorough` it
// also looks in the gaps, for failures such as `n % 8 == 5` that bisection passes over.
void lower(int64_t current, bool thorough, const std::function<bool(int64_t)>& attempt);

// How large a case is: its elements, then its ranks, then its dims and symbols.
std::array<int64_t, 3> bulk_of(const Case& c);

void shrink_choices(Shrinker& shrinker, Recording choices);
void shrink_shapes(Shrinker& shrinker, bool thorough);
// All of a tensor's elements at once, or with `thorough` also runs of them and single ones.
void shrink_values(Shrinker& shrinker, bool thorough);
// Tries smaller shapes with other values and layouts, where the present ones do not survive a cut.
void shrink_by_refilling(Shrinker& shrinker);
void shrink_settings(Shrinker& shrinker);

}  // namespace shapefuzz
