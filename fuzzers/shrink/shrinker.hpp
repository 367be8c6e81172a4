// Shrinks a failing case to a simpler one that still fails. The shrinker edits cases, not bytes,
// and knows the failure only through a test that it is given, so it serves crashes as well as wrong
// values.
//
// What "simpler" means, most important first:
//
// 1. Smaller, by size_key_of(): fewer input elements, then lower ranks, then lower dims and
//    symbols. A small case can be checked by hand, and its dims show where the fault begins.
// 2. More usual settings: fewer earlier calls and optional inputs, the usual variants, dense and
//    aligned layouts, the simplest dtype, and default attributes. Whatever is still unusual
//    afterwards is probably needed for the failure.
// 3. Plainer values: 0, small integers, multiples of 1/8, numbers with few digits, infinity, and
//    last NaN. A hard value that remains is then a clue to the cause.
//
// No single function compares two cases. Each pass improves one of the three, and may worsen a
// later one: shrink_by_refilling() accepts harder values to get a smaller shape. The passes repeat
// until none makes progress, or a limit on rounds or time is reached.
//
// How to write a pass:
//
// 1. Write a function that takes a Shrinker&, and call it from the loop in shrink().
// 2. Copy best(), make the copy simpler in one way, and give it to attempt(). The functions in
//    fuzzers/generate/edits.hpp keep shapes, indices and layouts consistent. For example, this
//    resets a CUDA schedule:
//
//     Case candidate = shrinker.best();
//     candidate.schedule = 0;
//     shrinker.attempt(std::move(candidate));
//
// 3. Propose only simpler cases. attempt() checks the signature but not the order, so two passes
//    that undo each other would use up all the rounds.
// 4. Propose the simplest candidate first. One that passes is cheap to try, while one that crashes
//    costs a new process. To minimize an integer, use lower().
// 5. A successful attempt() replaces best(), so keep no reference to one of its tensors across the
//    call. Check is_out_of_time() before building a candidate that is costly to make.
#pragma once

#include <functional>

#include "core/case/choices.hpp"
#include "fuzzers/generate/edits.hpp"

namespace shapefuzz {

struct ShrinkTest {
  // Runs a candidate, and returns whether it shows the failure. It is called only with cases that
  // are within the signature.
  std::function<bool(const Case&)> still_fails;
  std::function<bool()> is_out_of_time = [] { return false; };
};

// Returns the simplest failing case that was found. `choices` is the recording that generated
// `failing`, or is empty if there is none.
Case shrink(const Contract& contract, Case failing, const Recording& choices,
            const ShrinkTest& test);

// Holds the simplest failing case so far, which the passes try to improve.
class Shrinker {
 public:
  Shrinker(const Contract& target_contract, Case failing, const ShrinkTest& test)
      : contract(target_contract), best_(std::move(failing)), test_(test) {}

  const Contract& contract;

  const Case& best() const { return best_; }
  // The number of candidates that have been accepted.
  int improvements() const { return improvements_; }
  bool is_out_of_time() const { return test_.is_out_of_time(); }

  // Makes the candidate the new best case if it still fails, and returns whether it did. A
  // candidate is rejected without being run if it is absent, equals the best case, is outside the
  // signature or has too large an output, or if time is up.
  bool attempt(std::optional<Case> candidate);

 private:
  Case best_;
  const ShrinkTest& test_;
  int improvements_ = 0;
};

// Searches below `current` for the lowest value at which `attempt` succeeds. It tries the smallest
// values in turn, then powers of two and the values just above them, and then bisects. With
// `thorough` it tries many more values in turn, for failures such as `n % 8 == 5` that bisection
// misses. Nothing is returned: `attempt` keeps its own successes.
void lower(int64_t current, bool thorough, const std::function<bool(int64_t)>& attempt);

// Returns a case's size, to be compared lexicographically: the number of input elements, the sum of
// the inputs' ranks, and the sum of their dims and the symbols.
std::array<int64_t, 3> size_key_of(const Case& c);

// These are the passes. Each is in the file of the same name, which describes it. With `thorough`,
// a pass also tries its slower edits.

void shrink_choices(Shrinker& shrinker, Recording choices);
void shrink_shapes(Shrinker& shrinker, bool thorough);
void shrink_values(Shrinker& shrinker, bool thorough);
void shrink_by_refilling(Shrinker& shrinker);
void shrink_settings(Shrinker& shrinker);

// These two passes, in shrink_large.cpp, make a large case an ordinary one if they can. The first
// returns whether it is still stretched, and so too slow for the other passes.
bool shrink_stretched(Shrinker& shrinker);
void lower_largest_offset(Shrinker& shrinker);

}  // namespace shapefuzz
