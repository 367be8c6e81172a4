// Says how a case stands for a call whose offsets pass 32 bits. The case itself stays small, so
// the oracle handles it like any other. Its variants tell how the kernel's tensors are made from
// it:
//
// - A *stretched* case gives one symbol a far larger value. Each tensor that grows with the symbol
//   repeats its values, and indices into such a tensor are moved to its last repeat.
// - A *spread* case keeps its shapes, and moves the rows of its strided tensors far apart.
#pragma once

#include "core/case/case.hpp"

namespace shapefuzz {

// The symbol that is stretched, and the value that the kernel sees.
inline constexpr Name large_symbol_variant = "large_symbol";
inline constexpr Name large_size_variant = "large_size";
// In a spread case, the last row of each strided tensor starts at least this many elements in.
inline constexpr Name largest_offset_variant = "largest_offset";
inline constexpr std::array large_variants = {large_symbol_variant, large_size_variant,
                                              largest_offset_variant};

inline constexpr int64_t max_large_elements = int64_t{1} << 34;
// This fits within the addresses that both guarded memory and the CUDA simulator give a tensor.
inline constexpr int64_t max_large_bytes = int64_t{20} << 30;

// One tensor of a large call.
struct LargeTensor {
  // This has a type and a layout, and no values.
  Tensor outline;
  // The elements from its first to its last in memory.
  int64_t extent = 0;
  // Whether its shape or its strides differ from those of the case's own tensor.
  bool is_enlarged = false;
  // For indices that have been moved: the values that take the place of the case's.
  std::optional<Tensor> moved;
};

// The tensors that a kernel gets for a large case.
struct LargeCall {
  // By position. The entry of an input that is left out is not enlarged.
  std::vector<LargeTensor> inputs;
  std::vector<LargeTensor> outputs;
  // The largest extent of them all.
  int64_t extent = 0;
  bool has_moved_indices = false;
};

// The elements of a stretched case's output that hold the case's own output, again and again.
// Nothing is known of the others. `first` is a multiple of the size of that output.
struct RepeatingPart {
  int64_t first = 0;
  int64_t end = 0;
};

inline bool is_stretched(const Case& c) { return c.variant(large_size_variant) != 0; }
inline bool is_spread(const Case& c) { return c.variant(largest_offset_variant) != 0; }
inline bool is_large(const Case& c) { return is_stretched(c) || is_spread(c); }

// Returns the symbol that is stretched, or an empty name.
inline Name stretched_symbol(const Case& c) {
  const Name* symbol = std::get_if<Name>(c.variants.find(large_symbol_variant));
  return symbol == nullptr ? Name() : *symbol;
}

// Returns the stretched symbol's value in the case itself, after which its tensors repeat.
inline int64_t stretched_period(const Case& c) { return *c.symbols.find(stretched_symbol(c)); }

// Returns a symbol's value as the kernel sees it.
inline int64_t called_size(const Case& c, Name symbol) {
  return stretched_symbol(c) == symbol ? c.variant(large_size_variant) : *c.symbols.find(symbol);
}

inline Case with_variant(Case c, Name variant, int64_t value) {
  c.variants.set(variant, value);
  return c;
}

// Returns the ordinary case that a large one is made from.
inline Case without_enlargement(Case c) {
  for (const Name variant : large_variants) c.variants.erase(variant);
  return c;
}

}  // namespace shapefuzz
