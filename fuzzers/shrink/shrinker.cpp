#include "fuzzers/shrink/shrinker.hpp"

#include <numeric>

#include "core/case/large.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {

bool Shrinker::attempt(std::optional<Case> candidate) {
  if (!candidate || is_out_of_time() || find_violation(contract, *candidate) || *candidate == best_)
    return false;
  for (const TensorType& output : contract.op().infer(*candidate).outputs) {
    if (!is_within_limits(output.shape)) return false;
  }
  if (!test_.still_fails(*candidate)) return false;
  best_ = std::move(*candidate);
  ++improvements_;
  return true;
}

void lower(int64_t current, bool thorough, const std::function<bool(int64_t)>& attempt) {
  // These limits trade runs of the kernel against the chance of missing a lower failing value.
  constexpr int64_t quick_scan = 4;
  constexpr int64_t thorough_scan = 300;
  constexpr int64_t final_scan = 64;

  const int64_t tried_in_turn = std::min<int64_t>(current, thorough ? thorough_scan : quick_scan);
  for (int64_t value = 0; value < tried_in_turn; ++value) {
    if (attempt(value)) return;
  }
  int64_t highest_passing = tried_in_turn - 1;
  // Most failures begin at a vector or tile width, or just past one.
  for (int64_t width = 4; width < current; width *= 2) {
    if (width <= highest_passing) continue;
    if (attempt(width)) {
      current = width;
    } else if (width + 1 < current && attempt(width + 1)) {
      current = width + 1;
      highest_passing = width;
    } else {
      highest_passing = std::min(width + 1, current - 1);
    }
  }
  while (highest_passing + 1 < current) {
    const int64_t middle = std::midpoint(highest_passing, current);
    attempt(middle) ? current = middle : highest_passing = middle;
  }
  // Bisection assumes that every larger value fails too, so scan the values just below its result.
  for (int64_t value = std::max(current - final_scan, tried_in_turn); thorough && value < current;
       ++value) {
    if (attempt(value)) return;
  }
}

std::array<int64_t, 3> size_key_of(const Case& c) {
  std::array<int64_t, 3> size = {c.input_elements(), 0, 0};
  for (const std::optional<Tensor>& input : c.inputs) {
    if (!input) continue;
    size[1] += input->rank();
    size[2] += std::reduce(input->shape.begin(), input->shape.end());
  }
  for (const auto& symbol : c.symbols) size[2] += symbol.second;
  return size;
}

Case shrink(const Contract& contract, Case failing, const Recording& choices,
            const ShrinkTest& test) {
  failing.outputs.clear();
  Shrinker shrinker(contract, std::move(failing), test);
  if (is_stretched(shrinker.best()) && shrink_stretched(shrinker)) return shrinker.best();
  lower_largest_offset(shrinker);
  // A signature's symbols say which dims must change together. For shapes written [...], only the
  // operator's generator knows that.
  if (contract.signature().has_free_shapes() && !choices.empty() && shrinker.best().earlier.empty())
    shrink_choices(shrinker, choices);

  // The limit guarantees an end even if passes undo each other's work.
  constexpr int max_rounds = 12;
  // The quick edits come first, so that the slow ones run on a case that is already small.
  for (const bool thorough : {false, true}) {
    for (int round = 0, before = -1; round < max_rounds && before != shrinker.improvements();
         ++round) {
      before = shrinker.improvements();
      shrink_settings(shrinker);
      shrink_shapes(shrinker, thorough);
      lower_largest_offset(shrinker);
      if (thorough && round == 0) shrink_by_refilling(shrinker);
      shrink_values(shrinker, thorough);
    }
  }
  return shrinker.best();
}

}  // namespace shapefuzz
