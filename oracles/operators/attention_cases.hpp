// Draws Attention's cases, checks their shapes, and says which values suit them. attention.cpp has
// the mathematics.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz::attention {

enum Input : std::uint8_t { query, key, value, mask, past_key, past_value, nonpad_lengths };

// The stages of the scores, as qk_matmul_output_mode numbers them.
enum Stage : std::uint8_t { scaled, capped, masked, weighted };

struct Sizes {
  // `heads` counts those of the keys and values. `past` keys are in the cache, and `keys` are new.
  int64_t batch, query_heads, heads, queries, past, keys, depth, value_depth;

  int64_t all_keys() const { return past + keys; }
  Shape scores() const { return {batch, query_heads, queries, all_keys()}; }
};

// How many keys before and after its own position a query sees. -1 means all of them.
struct Window {
  int64_t left = -1;
  int64_t right = -1;

  bool shows(int64_t position, int64_t key_position) const {
    return (left < 0 || position - key_position <= left) &&
           (right < 0 || key_position - position <= right);
  }
};

// Reads `is_causal`, `left_window_size` and `right_window_size`, any of which may be absent.
Window window_of(const Case& c);
// Sometimes sets one of those sizes.
void draw_window_size(Choices& choose, Draft& draft, Name name);

// These two are for `scale` and `softcap`, and the second for the window too.
void draw_scoring(Choices& choose, Draft& draft);
Validity check_scoring(const Case& c, int64_t depth);

// Queries and keys within this give scores whose weights have narrow bounds.
inline constexpr double largest_usual = 16;

// Reads the sizes of a case. Its ranks must be valid, and with rank 3 its numbers of heads
// positive.
Sizes sizes_of(const Case& c);

void draw(Choices& choose, Draft& draft);
Inferred infer(const Case& c);
Domain domain(const Case& c, int input);

}  // namespace shapefuzz::attention
