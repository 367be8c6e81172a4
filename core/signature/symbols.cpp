#include "core/signature/symbols.hpp"

#include <numeric>

namespace shapefuzz {
namespace {

// These limit the retries in draw() and the backtracking in solve(), since the conditions may have
// no solution.
constexpr int max_attempts = 30;
constexpr int max_guesses = 100'000;

bool can_all_hold(const std::vector<Condition>& conditions, SymbolRanges ranges) {
  return std::all_of(conditions.begin(), conditions.end(),
                     [&](const Condition& condition) { return condition.can_hold(ranges); });
}

bool all_hold(const std::vector<Condition>& conditions, SymbolValues values) {
  return std::all_of(conditions.begin(), conditions.end(),
                     [&](const Condition& condition) { return condition.holds(values); });
}

// Narrows one symbol's range from both ends by bisection, removing values with which the conditions
// cannot hold. Returns false if no value is left.
bool narrow(int symbol, const std::vector<Condition>& conditions, Buffer<IntegerRange>& ranges) {
  if (!can_all_hold(conditions, ranges)) return false;
  const auto is_possible = [&](IntegerRange part) {
    ranges[symbol] = part;
    return can_all_hold(conditions, ranges);
  };
  IntegerRange kept = ranges[symbol];
  for (int64_t above = is_possible({kept.low, kept.low}) ? kept.low : kept.high;
       kept.low < above;) {
    const int64_t middle = std::midpoint(kept.low, above);
    is_possible({kept.low, middle}) ? above = middle : kept.low = middle + 1;
  }
  for (int64_t below = is_possible({kept.high, kept.high}) ? kept.high : kept.low;
       below < kept.high;) {
    const int64_t middle = std::midpoint(kept.high, below);
    is_possible({middle, kept.high}) ? below = middle : kept.high = middle - 1;
  }
  return is_possible(kept);
}

// Narrows every symbol's range. It repeats, since narrowing one symbol may narrow another.
bool narrow_all(const std::vector<Condition>& conditions, Buffer<IntegerRange>& ranges) {
  for (std::size_t round = 0; round <= ranges.size(); ++round) {
    for (int symbol = 0; symbol < ranges.size(); ++symbol) {
      if (!narrow(symbol, conditions, ranges)) return false;
    }
  }
  return can_all_hold(conditions, ranges);
}

// Returns the B of `A % B == C` or `C == A % B`, or null for any other condition.
const Expression* modulus_of(const Condition& condition) {
  if (condition.comparison != Comparison::equal) return nullptr;
  return condition.left.modulus() != nullptr ? condition.left.modulus() : condition.right.modulus();
}

// Restricts the range to the dims that meet a divisibility condition, by finding the first two
// solutions. For `n % 8 == 3`, it returns a range from 3 in steps of 8. Other conditions leave the
// range unchanged. Overwrites `values[symbol]`.
DimRange apply_divisibility(DimRange range, const Condition& condition, int symbol,
                            Buffer<int64_t>& values) {
  const Expression* modulus = modulus_of(condition);
  if (modulus == nullptr || modulus->mentions(symbol)) return range;
  const int64_t period = std::clamp<int64_t>(modulus->evaluate(values).value_or(0), 0, max_volume);
  const auto first_from = [&](int64_t start) -> std::optional<int64_t> {
    for (int64_t steps = 0; steps <= period && start + steps * range.step <= range.max; ++steps) {
      values[symbol] = start + steps * range.step;
      if (condition.holds(values)) return values[symbol];
    }
    return std::nullopt;
  };
  const std::optional<int64_t> first = first_from(range.min);
  if (!first) return range;
  const std::optional<int64_t> second = first_from(*first + range.step);
  if (!second) return {*first, *first};
  // If the solutions are not evenly spaced, as for `n / 4 % 2 == 0`, the old step is kept.
  const int64_t step = *second - *first;
  return {*first, range.max, period * range.step % step == 0 ? step : range.step};
}

// Cuts the range down to `allowed`, keeping its dims on the same steps.
DimRange within(DimRange range, IntegerRange allowed) {
  if (allowed.low > range.min)
    range.min += (allowed.low - range.min + range.step - 1) / range.step * range.step;
  range.max = std::min(range.max, allowed.high);
  return range;
}

// Returns a sort key for the order in which symbols are drawn: -1 for a divisor, which must precede
// what it divides, 1 for a symbol that an equality defines from others, and otherwise 0.
int draw_order_of(int symbol, const std::vector<Condition>& conditions) {
  int order = 0;
  for (const Condition& condition : conditions) {
    if (condition.comparison != Comparison::equal) continue;
    if (condition.left.is_symbol(symbol) ||
        (condition.right.is_symbol(symbol) && condition.left.is_compound()))
      return 1;
    const Expression* modulus = modulus_of(condition);
    if (modulus != nullptr && modulus->mentions(symbol)) order = -1;
  }
  return order;
}

// Adds the conditions without which an input's `distinct` or `offsets` could not be met.
void add_room_for_indices(const TensorSpec& input, std::vector<Condition>& conditions) {
  if (!input.dims) return;
  const auto constant = Expression::constant;
  const auto require = [&](Expression smaller, Expression larger) {
    conditions.push_back({std::move(smaller), Comparison::at_most, std::move(larger),
                          fmt::format("{} has room for its values", input.name.view()),
                          input.offset});
  };
  const bool is_distinct = input.distinct != IndexPromises::Distinct::nowhere;
  if (input.offsets_total) {
    const Expression segments = Expression::binary('-', input.dims->front(), constant(1));
    require(is_distinct ? segments : constant(0), *input.offsets_total);
    require(constant(0), segments);
    // With no segment, the total can only be 0.
    require(*input.offsets_total, Expression::binary('*', segments, constant(max_elements)));
    return;
  }
  if (!is_distinct || !input.range || input.filler) return;
  const bool is_by_row = input.distinct == IndexPromises::Distinct::in_each_row;
  Expression count = constant(1);
  for (const Expression& dim : *input.dims)
    count = is_by_row ? dim : Expression::binary('*', count, dim);
  const Expression width = Expression::binary('-', std::get<Expression>(input.range->high),
                                              std::get<Expression>(input.range->low));
  require(count, Expression::binary('+', width, constant(input.range->includes_high ? 1 : 0)));
}

// Returns the signature's conditions, plus those that its inputs imply: that a computed dim such as
// `n - 1` is not negative, and that there is room for their indices.
std::vector<Condition> conditions_of(const Signature& signature) {
  std::vector<Condition> conditions = signature.conditions;
  for (const TensorSpec& input : signature.inputs) {
    for (const Expression& dim : input.dims.value_or(std::vector<Expression>())) {
      if (!dim.is_compound()) continue;
      conditions.push_back({dim, Comparison::at_least, Expression::constant(0),
                            fmt::format("no dim of {} is negative", input.name.view()),
                            input.offset});
    }
    add_room_for_indices(input, conditions);
  }
  return conditions;
}

// Narrows every range to a single value that meets the conditions, by backtracking from the lowest
// values. Returns false if there is none, or the guesses run out.
bool search(const std::vector<Condition>& conditions, Buffer<IntegerRange>& ranges,
            int& guesses_left) {
  if (!narrow_all(conditions, ranges)) return false;
  const auto open = std::find_if(ranges.begin(), ranges.end(),
                                 [](IntegerRange range) { return range.low < range.high; });
  if (open == ranges.end()) return true;
  for (int64_t value = open->low; value <= open->high && guesses_left-- > 0; ++value) {
    Buffer<IntegerRange> guess = ranges;
    guess[open - ranges.begin()] = {value, value};
    if (search(conditions, guess, guesses_left)) {
      ranges = guess;
      return true;
    }
  }
  return false;
}

bool any_mentions(const std::vector<Expression>& expressions, int symbol) {
  return std::ranges::any_of(expressions,
                             [&](const Expression& one) { return one.mentions(symbol); });
}

bool sizes_an_input(const Signature& signature, int symbol) {
  return std::ranges::any_of(signature.inputs, [&](const TensorSpec& input) {
    return input.dims && any_mentions(*input.dims, symbol);
  });
}

// An attribute with the symbol's own name, as in `k=[k]`, does not count. That is how a signature
// gives a size to an output.
bool is_in_an_attribute(const Signature& signature, int symbol) {
  for (const AttributeSpec& attribute : signature.attributes) {
    if (attribute.name == signature.symbols[symbol]) continue;
    for (const AttributeOption& option : attribute.options) {
      const auto* one = std::get_if<Expression>(&option.value);
      const auto* list = std::get_if<std::vector<Expression>>(&option.value);
      if ((one != nullptr && one->mentions(symbol)) ||
          (list != nullptr && any_mentions(*list, symbol)))
        return true;
    }
  }
  return false;
}

}  // namespace

SymbolSpace::SymbolSpace(const Signature& signature)
    : ranges_(signature.symbols.size(), IntegerRange{0, max_elements}) {
  for (const Condition& condition : conditions_of(signature)) {
    conditions_.push_back(condition);
    if (narrow_all(conditions_, ranges_)) continue;
    refuse_at(condition.offset,
              "'{}' can never hold, given the conditions before it and symbols from 0 to {}",
              condition.text, max_elements);
  }

  const int count = static_cast<int>(ranges_.size());
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](int symbol) { return std::pair(draw_order_of(symbol, conditions_), symbol); });

  Buffer<int64_t> scratch(count, 0);
  for (auto symbol = order.begin(); symbol != order.end(); ++symbol) {
    Step step{.symbol = *symbol, .alone = {ranges_[*symbol].low, ranges_[*symbol].high}};
    for (const Condition& condition : conditions_) {
      if (!condition.mentions(*symbol)) continue;
      if (condition.comparison == Comparison::one_of) step.listed = condition.listed;
      const auto is_mentioned = [&](int other) { return condition.mentions(other); };
      if (std::none_of(symbol + 1, order.end(), is_mentioned)) step.completed.push_back(condition);
      if (std::count_if(order.begin(), order.end(), is_mentioned) > 1) {
        step.shared.push_back(condition);
      } else {
        step.alone = apply_divisibility(step.alone, condition, *symbol, scratch);
      }
    }
    step.is_setting = !sizes_an_input(signature, *symbol) && is_in_an_attribute(signature, *symbol);
    step.alone.tile = step.alone.min > 0 ? step.alone.min : step.alone.step;
    steps_.push_back(std::move(step));
  }
}

std::optional<Buffer<int64_t>> SymbolSpace::attempt(Choices& choose) const {
  Buffer<int64_t> values(ranges_.size(), 0);
  Buffer<IntegerRange> ranges = ranges_;
  choose.plan_dims(static_cast<int>(steps_.size()));
  for (const Step& step : steps_) {
    DimRange range = step.alone;
    if (!step.shared.empty()) {
      if (!narrow(step.symbol, step.shared, ranges)) return std::nullopt;
      range = within(range, ranges[step.symbol]);
      if (range.min > range.max) return std::nullopt;
      for (const Condition& condition : step.completed)
        range = apply_divisibility(range, condition, step.symbol, values);
    }
    range.tile = step.alone.tile;
    int64_t& value = values[step.symbol];
    Buffer<int64_t> listed;
    for (const int64_t candidate : step.listed) {
      value = candidate;
      if (range.min <= value && value <= range.max && all_hold(step.completed, values))
        listed.push_back(candidate);
    }
    if (listed.empty() != step.listed.empty()) return std::nullopt;
    value = choose.dim(range, listed, step.is_setting);
    // Step past the few values that a condition such as `n % 4 != 0` rules out.
    constexpr int max_nudges = 8;
    for (int nudges = 0; !all_hold(step.completed, values); ++nudges) {
      value += range.step;
      if (nudges == max_nudges || value > range.max) return std::nullopt;
    }
    ranges[step.symbol] = {value, value};
  }
  return values;
}

std::optional<Buffer<int64_t>> SymbolSpace::draw(Choices& choose) const {
  for (int attempts = 0; attempts < max_attempts; ++attempts) {
    if (auto values = attempt(choose)) return values;
    choose.restart_dims();
  }
  return std::nullopt;
}

std::optional<Buffer<int64_t>> SymbolSpace::nearest(SymbolValues wanted) const {
  Buffer<int64_t> answers;
  for (const Step& step : steps_) answers.push_back(wanted[step.symbol]);
  RecordedSource source(std::move(answers));
  Choices choose(source);
  return attempt(choose);
}

std::optional<Buffer<int64_t>> SymbolSpace::solve(const std::vector<Condition>& equations) const {
  Buffer<IntegerRange> ranges(ranges_.size(), IntegerRange{0, max_elements});
  std::vector<Condition> all = equations;
  all.insert(all.end(), conditions_.begin(), conditions_.end());
  int guesses_left = max_guesses;
  // If the conditions cannot be met too, solve the equations alone. The caller can then name the
  // condition that the case breaks.
  if (Buffer<IntegerRange> first = ranges; search(all, first, guesses_left)) {
    ranges = first;
  } else if (guesses_left = max_guesses; !search(equations, ranges, guesses_left)) {
    return std::nullopt;
  }
  Buffer<int64_t> values;
  for (const IntegerRange range : ranges) values.push_back(range.low);
  return values;
}

const Condition* SymbolSpace::broken_by(SymbolValues values) const {
  for (const Condition& condition : conditions_) {
    if (!condition.holds(values)) return &condition;
  }
  return nullptr;
}

}  // namespace shapefuzz
