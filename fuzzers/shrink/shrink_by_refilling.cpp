// A fault of rounding needs values that suit the shape, and one of strides a layout that does. Cut
// short, such a case passes, though another of the smaller shape would fail.

#include "fuzzers/generate/random_source.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t largest_dim_tried = 4;
constexpr int64_t max_case_elements = 4096;
constexpr int draws_per_shape = 24;
constexpr std::array<Distribution, 4> distributions = {
    Distribution::normal, Distribution::mixed_scales, Distribution::cancelling,
    Distribution::large_mean};

Case with_drawn_floats(const Contract& contract, Case c, int draw) {
  Random random(draw);
  RandomSource source(random, 1);
  Choices choose(source);
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!holds_float_data(contract, c, input)) continue;
    Tensor& tensor = c.input(input);
    ValueLimits limits = limits_of(contract, c, input);
    // Or the failure could turn into one about NaN.
    limits.finite = true;
    draw_values(choose, tensor, distributions[draw % distributions.size()], limits, {});
  }
  return c;
}

// A gap after every element is the one departure from dense that the smallest shapes all allow.
Case with_stepped_layouts(Case c, const Case& original) {
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || original.input(input).is_dense()) continue;
    Strides& strides = c.input(input).layout.strides = dense_strides(c.input(input).shape);
    for (int64_t& stride : strides) stride *= 2;
  }
  return c;
}

bool attempt_refilled(Shrinker& shrinker, const std::optional<Case>& smaller) {
  if (!smaller || smaller->input_elements() >= shrinker.best().input_elements()) return false;
  const Case stepped = with_stepped_layouts(*smaller, shrinker.best());
  if (stepped != *smaller && shrinker.attempt(stepped)) return true;
  if (has_only_simple_floats(shrinker.best())) return false;
  for (int draw = 0; draw < draws_per_shape; ++draw) {
    if (shrinker.attempt(with_drawn_floats(shrinker.contract, *smaller, draw))) return true;
  }
  return false;
}

// Calls `cut(size)` for small sizes, and for the one just below `current`, until one fails.
bool lower_refilled(Shrinker& shrinker, int64_t current,
                    const std::function<std::optional<Case>(int64_t)>& cut) {
  for (int64_t size = 1; size < current && size <= largest_dim_tried; ++size) {
    if (attempt_refilled(shrinker, cut(size))) return true;
  }
  return current > largest_dim_tried + 1 && attempt_refilled(shrinker, cut(current - 1));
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
  return contract.signature().is_open() && std::ranges::any_of(c.input(0).shape, [&](int64_t dim) {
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
