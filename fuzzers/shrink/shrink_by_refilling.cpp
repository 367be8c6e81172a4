// This pass lowers a dim and gives the smaller case new values or a new layout. A rounding fault
// needs values that suit the shape, and a stride fault needs a layout that does. Merely truncating
// such a case makes it pass, although another case of the smaller shape would fail.

#include "fuzzers/generate/layouts.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

// Each shape costs up to `draws_per_shape` runs, so only a few shapes of small cases are tried.
constexpr int64_t max_dim_tried = 4;
constexpr int64_t max_case_elements = 4096;
constexpr int draws_per_shape = 24;
// These distributions are the ones that tend to expose rounding errors.
constexpr std::array<Distribution, 4> distributions = {
    Distribution::normal, Distribution::mixed_scales, Distribution::cancelling,
    Distribution::large_mean};

// Redraws the case's float data. `draw` selects the seed and the distribution.
Case with_drawn_floats(const Contract& contract, Case c, int draw) {
  Random random(draw);
  RandomSource source(random, 1);
  Choices choose(source);
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!holds_float_data(contract, c, input)) continue;
    Tensor& tensor = c.input(input);
    ValueLimits limits = limits_of(contract, c, input);
    // Without this, the failure could turn into a different one about NaN or infinity.
    limits.finite = true;
    draw_values(choose, tensor, distributions[draw % distributions.size()], limits, {});
  }
  return c;
}

// Gives each input that is strided in `original` a gap after every element. Unlike padded or
// transposed rows, this layout is not dense for any shape of two or more elements.
Case with_stepped_layouts(const Contract& contract, Case c, const Case& original) {
  for (int input = 0; input < c.inputs.size(); ++input) {
    const View& view = contract.input_view(input);
    if (!c.has_input(input) || !view.has_gaps(original.input(input), original.input(input).layout))
      continue;
    c.input(input).layout = layout_with_gaps(view, c.input(input), c.input(input).layout.offset);
  }
  return c;
}

// Tries the smaller case with gaps between its elements, and then with newly drawn values.
bool attempt_refilled(Shrinker& shrinker, const std::optional<Case>& smaller) {
  if (!smaller || smaller->input_elements() >= shrinker.best().input_elements()) return false;
  const Case stepped = with_stepped_layouts(shrinker.contract, *smaller, shrinker.best());
  if (stepped != *smaller && shrinker.attempt(stepped)) return true;
  // A failure on simple values does not depend on rounding, so other values would not help.
  if (has_only_simple_floats(shrinker.best())) return false;
  for (int draw = 0; draw < draws_per_shape; ++draw) {
    if (shrinker.attempt(with_drawn_floats(shrinker.contract, *smaller, draw))) return true;
  }
  return false;
}

// Tries `cut(size)` for the smallest sizes and then for `current - 1`. Returns true as soon as one
// still fails.
bool lower_refilled(Shrinker& shrinker, int64_t current,
                    const std::function<std::optional<Case>(int64_t)>& cut) {
  for (int64_t size = 1; size < current && size <= max_dim_tried; ++size) {
    if (attempt_refilled(shrinker, cut(size))) return true;
  }
  return current > max_dim_tried + 1 && attempt_refilled(shrinker, cut(current - 1));
}

bool lower_a_dim(Shrinker& shrinker) {
  const Contract& contract = shrinker.contract;
  const Case c = shrinker.best();
  const Buffer<int64_t> symbols = contract.symbol_values(c);
  for (std::size_t symbol = 0; symbol < symbols.size(); ++symbol) {
    const auto cut = [&](int64_t size) {
      Buffer<int64_t> wanted = symbols;
      wanted[symbol] = size;
      return with_symbols(contract, c, wanted, Keep::head);
    };
    if (lower_refilled(shrinker, symbols[symbol], cut)) return true;
  }
  return contract.signature().has_free_shapes() &&
         std::ranges::any_of(c.input(0).shape, [&](int64_t dim) {
           return lower_refilled(shrinker, dim, [&](int64_t size) {
             return with_dims(contract, c, places_of(contract, c, dim), size, Keep::head);
           });
         });
}

}  // namespace

void shrink_by_refilling(Shrinker& shrinker) {
  while (shrinker.best().input_elements() <= max_case_elements && lower_a_dim(shrinker)) {
  }
}

}  // namespace shapefuzz
