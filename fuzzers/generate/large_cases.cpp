#include "fuzzers/generate/large_cases.hpp"

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

// A stretched tensor repeats after this many tiles of its symbol. It is prime, so an offset that
// wraps at a power of two meets other values.
constexpr int64_t tiles_in_a_period = 7;
// Rows are as long as a model's, so that a launch has as many blocks as it would in one. They are
// longer only if the signature limits their number, and short if only short ones can repeat.
constexpr std::array<int64_t, 3> row_lengths = {4096, 131'072, 1};
// With this many rows, a stride that takes the last to 2^32 still fits in an int.
constexpr int64_t rows_to_spread = 5;
// Strides are drawn at random, so several cases are needed for each axis to be the outermost.
constexpr int spread_case_count = 4;
constexpr int attempts_per_case = 4;

// Gives each dim the value that `dim_for` says, and draws every other choice at random.
class GivenDims : public RandomSource {
 public:
  GivenDims(Random& random, std::function<int64_t(const Request&)> dim_for)
      : RandomSource(random, 1), dim_for_(std::move(dim_for)) {}

  int64_t answer(const Request& request) override {
    return request.kind == Request::Kind::dim ? dim_for_(request) : RandomSource::answer(request);
  }

 private:
  std::function<int64_t(const Request&)> dim_for_;
};

std::optional<Case> draw_with(const Contract& contract, Random& random,
                              std::function<int64_t(const Request&)> dim_for) {
  GivenDims source(random, std::move(dim_for));
  Choices choose(source, Purpose::evidence);
  std::optional<Case> c = generate(contract, choose);
  // If all of an input's values were the same, a read from the wrong place would not show.
  return c && c->input(0).size() > 0 && !c->input(0).is_uniform() ? c : std::nullopt;
}

void remove_gaps(const Contract& contract, Case& c) {
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    if (c.has_input(position))
      c.input(position).layout = contract.input_view(position).nearest(c.input(position));
  }
  c.output_layouts.clear();
}

// Draws a case with no gaps in its tensors, whose symbols are as near to `wanted` as they may be.
std::optional<Case> draw_dense(const Contract& contract, Random& random, SymbolValues wanted) {
  Buffer<int64_t> in_turn(wanted.size());
  for (int one = 0; one < wanted.size(); ++one)
    in_turn[contract.symbols().turn_of(one)] = wanted[one];
  std::optional<Case> c = draw_with(contract, random, [&](const Request& request) {
    return in_turn[in_turn.size() - 1 - request.dims_to_come];
  });
  if (c) remove_gaps(contract, *c);
  return c && !find_violation(contract, *c) ? c : std::nullopt;
}

// Returns the size of the blocks that a dim such as `(m + 127) / 128` counts along the symbol,
// or 1. A period must have whole blocks. The other symbols have the values given.
int64_t block_along(const Contract& contract, int symbol, Buffer<int64_t> symbols) {
  constexpr int64_t max_block = 512;
  const int64_t period = symbols[symbol];
  int64_t block = 1;
  for (const TensorSpec& input : contract.signature().inputs) {
    for (const Expression& dim : input.dims.value_or(std::vector<Expression>())) {
      const auto at = [&](int64_t periods) {
        symbols[symbol] = periods * period;
        return dim.evaluate(symbols).value_or(0);
      };
      while (dim.mentions(symbol) && at(block * max_block) != at(block) * max_block) {
        block *= 2;
        if (block > max_block) return 1;
      }
    }
  }
  return block;
}

// Draws a case that is stretched along `symbol`, in which the symbols of `widened` make up a row.
std::optional<Case> draw_stretched(const Contract& contract, Random& random, int symbol,
                                   std::span<const int> widened, int64_t row_length) {
  const SymbolSpace& space = contract.symbols();
  const std::vector<Name>& names = contract.signature().symbols;
  Buffer<int64_t> wanted(names.size());
  for (int one = 0; one < names.size(); ++one) wanted[one] = space.range_of(one).tile;
  wanted[symbol] *= tiles_in_a_period;
  // Shorter rows keep a period of whole blocks affordable.
  constexpr int64_t max_shortening = 8;
  const int64_t block = block_along(contract, symbol, wanted);
  wanted[symbol] *= block;
  row_length /= std::min(block, max_shortening);
  for (const int one : widened) {
    if (one == symbol || row_length <= 1) continue;
    wanted[one] = std::max(wanted[one], row_length);
    const std::optional<Buffer<int64_t>> nearest = space.nearest(wanted);
    if (!nearest) return std::nullopt;
    row_length /= std::max<int64_t>((*nearest)[one], 1);
  }
  for (int attempt = 0; attempt < attempts_per_case; ++attempt) {
    std::optional<Case> c = draw_dense(contract, random, wanted);
    if (!c) continue;
    c->variants.set(large_symbol_variant, names[symbol]);
    c->variants.set(large_size_variant, 2 * *c->symbols.find(names[symbol]));
    if (large_call_of(contract, *c))
      return stretched_past(contract, *c, int64_t{1} << overflow_bits.front());
  }
  return std::nullopt;
}

}  // namespace

std::vector<Case> cases_to_spread(const Contract& contract, Random& random) {
  std::vector<Case> cases;
  for (int attempt = 0;
       attempt < spread_case_count * attempts_per_case && cases.size() < spread_case_count;
       ++attempt) {
    const std::optional<Case> c = draw_with(contract, random, [](const Request& request) {
      return std::max(rows_to_spread, request.range.tile);
    });
    const int64_t offset = int64_t{1} << overflow_bits.front();
    if (c && large_call_of(contract, with_variant(*c, largest_offset_variant, offset)))
      cases.push_back(*c);
  }
  return cases;
}

std::vector<Case> stretched_cases(const Contract& contract, Random& random) {
  std::vector<Case> cases;
  if (contract.signature().has_free_shapes()) return cases;
  const auto count = static_cast<int>(contract.signature().symbols.size());
  for (int symbol = 0; symbol < count; ++symbol) {
    // Each other symbol has a turn at being the long one. If it is limited, those before it help.
    for (int first = count - 1; first >= 0; --first) {
      if (first == symbol && count > 1) continue;
      std::vector<int> widened(count);
      for (int step = 0; step < count; ++step) widened[step] = (first + count - step) % count;
      std::optional<Case> c;
      for (const int64_t row_length : row_lengths) {
        if (!c) c = draw_stretched(contract, random, symbol, widened, row_length);
      }
      if (c && std::ranges::count(cases, c->symbols, &Case::symbols) == 0) cases.push_back(*c);
    }
  }
  std::ranges::sort(cases, {}, [](const Case& c) { return c.variant(large_size_variant); });
  return cases;
}

int64_t elements_per_unit(const Contract& contract, const Case& c) {
  return std::max<int64_t>(large_call_of(contract, c)->extent / c.variant(large_size_variant), 1);
}

std::optional<Case> stretched_past(const Contract& contract, const Case& c, int64_t elements) {
  // A whole period lies past the mark.
  const int64_t period = stretched_period(c);
  int64_t size = elements / elements_per_unit(contract, c) + 1 + period;
  // Indices point into the last whole repeat.
  if (large_call_of(contract, c)->has_moved_indices) size = (size + period - 1) / period * period;
  Case larger = with_variant(c, large_size_variant, stretched_size_from(contract, c, size));
  return large_call_of(contract, larger) ? std::optional(std::move(larger)) : std::nullopt;
}

std::vector<Case> cases_stretched_to(const Contract& contract, const TypicalSize& size,
                                     Random& random) {
  // The oracle takes about half a second over this much.
  constexpr int64_t max_work_of_period = int64_t{1} << 29;
  // The values are drawn for dims of about this size, and then repeated. It is a prime.
  constexpr int64_t drawn_dim = 67;
  const SymbolSpace& space = contract.symbols();
  const std::vector<Name>& names = contract.signature().symbols;
  const std::optional<Buffer<int64_t>> sizes = size.complete(space, names.size(), 1);
  std::vector<Case> cases;
  if (!sizes || contract.signature().has_free_shapes()) return cases;
  Buffer<int64_t> small = *sizes;
  for (int one = 0; one < names.size(); ++one) {
    const int64_t tile = space.range_of(one).tile;
    small[one] = std::min(small[one], std::max<int64_t>(drawn_dim / tile | 1, 3) * tile);
  }
  std::optional<Case> drawn;
  for (int attempt = 0; attempt < attempts_per_case && !drawn; ++attempt)
    drawn = draw_dense(contract, random, small);

  for (const auto& [symbol, value] : size.values) {
    for (const int64_t tiles : {tiles_in_a_period, int64_t{3}, int64_t{1}}) {
      Buffer<int64_t> wanted = *sizes;
      wanted[symbol] = tiles * space.range_of(symbol).tile;
      std::optional<Case> c =
          drawn ? with_symbols(contract, *drawn, wanted, Keep::head) : std::nullopt;
      if (!c || contract.symbol_values(*c) != wanted ||
          work_of(contract, *c) > max_work_of_period * (tiles == 1 ? 2 : 1))
        continue;
      c->variants.set(large_symbol_variant, names[symbol]);
      c->variants.set(large_size_variant, value);
      const std::optional<LargeCall> call = large_call_of(contract, *c);
      if (!call || !std::ranges::any_of(call->outputs, &LargeTensor::is_enlarged)) continue;
      // A finding would otherwise have millions of values to write out.
      cases.push_back(with_repeating_values(contract, std::move(*c)));
      break;
    }
  }
  return cases;
}

}  // namespace shapefuzz
