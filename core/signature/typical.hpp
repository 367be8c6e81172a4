// Lists the sizes that a `typical` clause asks a run to check.
#pragma once

#include "core/signature/symbols.hpp"

namespace shapefuzz {

// A run records which of them it has checked, in this many bits.
inline constexpr std::size_t max_typical_sizes = 256;

// One value of one symbol, or a combination with a value for each symbol that has typical sizes.
struct TypicalSize {
  // Pairs of a symbol's index and its value.
  std::vector<std::pair<int, int64_t>> values;
  // Such as "h = 8, t = 4096".
  std::string text;

  // Returns values for all the symbols that meet the signature's conditions, with each other symbol
  // as small as it can be but at least `least`. Returns nothing if it finds none.
  std::optional<Buffer<int64_t>> complete(const SymbolSpace& space, std::size_t symbol_count,
                                          int64_t least) const;
};

// Returns the single values, and then the combinations that the conditions allow. Throws
// SignatureError if the conditions rule out a single value, or if there are too many in all.
std::vector<TypicalSize> typical_sizes_of(const Signature& signature, const SymbolSpace& space);

}  // namespace shapefuzz
