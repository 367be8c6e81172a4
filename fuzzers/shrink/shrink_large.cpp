// Shrinks what is large about a case. It becomes an ordinary case if it can. Otherwise its size or
// its largest offset is lowered to where the failure begins.
//
// A stretched candidate may take seconds, so this tries few, and powers of two first.

#include <bit>
#include <numeric>

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/generate/large_cases.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

void lower_stretched_size(Shrinker& shrinker) {
  const auto current = [&] { return shrinker.best().variant(large_size_variant); };
  const auto allowed_from = [&](int64_t wanted) {
    return stretched_size_from(shrinker.contract, shrinker.best(), wanted);
  };
  const auto attempt = [&](int64_t wanted) {
    const int64_t size = allowed_from(wanted);
    return size < current() &&
           shrinker.attempt(with_variant(shrinker.best(), large_size_variant, size));
  };

  // An overflow first shows in the row that starts at a power of two.
  const int64_t row = elements_per_unit(shrinker.contract, shrinker.best());
  int64_t highest_passing = 0;
  for (auto offset = static_cast<int64_t>(std::bit_floor<std::uint64_t>(current() * row));
       offset > 1 && highest_passing == 0; offset /= 2) {
    const int64_t wanted = offset / row + 1;
    if (allowed_from(wanted) < current() && !attempt(wanted)) highest_passing = wanted;
  }
  const int64_t step = size_step_of(shrinker.contract, shrinker.best());
  if (!attempt(current() - step)) return;
  while (highest_passing + step < current() && !shrinker.is_out_of_time()) {
    const int64_t middle = std::midpoint(highest_passing, current());
    if (!attempt(middle)) highest_passing = middle;
  }
}

// Tries the case with short rows, and as many more of them.
bool shorten_rows(Shrinker& shrinker, int64_t short_row) {
  const Contract& contract = shrinker.contract;
  const Case& best = shrinker.best();
  Buffer<int64_t> wanted = contract.symbol_values(best);
  for (int symbol = 0; symbol < wanted.size(); ++symbol) {
    if (contract.signature().symbols[symbol] != stretched_symbol(best))
      wanted[symbol] =
          std::min(wanted[symbol], std::max(short_row, contract.symbols().range_of(symbol).tile));
  }
  std::optional<Case> shorter = with_symbols(contract, best, wanted, Keep::head);
  if (!shorter || shorter->symbols == best.symbols || !large_call_of(contract, *shorter))
    return false;
  shorter = stretched_past(contract, *shorter, large_call_of(contract, best)->extent);
  return shrinker.attempt(std::move(shorter));
}

}  // namespace

bool shrink_stretched(Shrinker& shrinker) {
  if (shrinker.attempt(without_enlargement(shrinker.best()))) return false;
  // Any one of these makes the case short to write.
  const Contract& contract = shrinker.contract;
  if (!shrinker.attempt(
          with_floats_edited(contract, shrinker.best(), simplifying_edits().front())) &&
      !shrinker.attempt(with_repeating_values(contract, shrinker.best())) &&
      // A block for each of the shortest rows may pass some other limit.
      !shorten_rows(shrinker, 4))
    shorten_rows(shrinker, 128);
  lower_stretched_size(shrinker);
  return true;
}

// Strides are rounded up, so the exact threshold depends on the shape. A power of two does not.
void lower_largest_offset(Shrinker& shrinker) {
  if (!is_spread(shrinker.best()) || shrinker.attempt(without_enlargement(shrinker.best()))) return;
  for (int64_t offset = shrinker.best().variant(largest_offset_variant) / 2;
       shrinker.attempt(with_variant(shrinker.best(), largest_offset_variant, offset));)
    offset /= 2;
}

}  // namespace shapefuzz
