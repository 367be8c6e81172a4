// Draws Attention's cases, checks their shapes, and says which values suit them. attention.cpp has
// the mathematics.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz::attention {

enum Input : std::uint8_t { query, key, value, mask, past_key, past_value };

// The stages of the scores, as qk_matmul_output_mode numbers them.
enum Stage : std::uint8_t { scaled, capped, masked, weighted };

struct Sizes {
  // `heads` counts those of the keys and values. `past` keys are in the cache, and `keys` are new.
  int64_t batch, query_heads, heads, queries, past, keys, depth, value_depth;

  int64_t all_keys() const { return past + keys; }
  Shape scores() const { return {batch, query_heads, queries, all_keys()}; }
};

// Reads the sizes of a case. Its ranks must be valid, and with rank 3 its numbers of heads
// positive.
Sizes sizes_of(const Case& c);

void draw(Choices& choose, Draft& draft);
Inferred infer(const Case& c);
Domain domain(const Case& c, int input);

}  // namespace shapefuzz::attention
