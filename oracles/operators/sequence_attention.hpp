// Provides what PagedAttention and VarlenAttention share. In both, q and y are
// [token, query head, depth], and a batch is a list of sequences that each have their own keys.
// The second output, `lse`, is the logarithm of the sum of the exponentials of a row of scores. A
// query that sees no key gives zeros, and libraries differ on its `lse`.
#pragma once

#include "oracles/operators/attention_cases.hpp"

namespace shapefuzz::attention {

// The tokens of one sequence. Its last query lines up with its last key.
struct Sequence {
  int64_t first_query;
  int64_t queries;
  // The row of each key in k and v, if those are read as [row, head, depth].
  Buffer<int64_t> key_rows;
};

// Draws `scale`, `softcap` and `left_window_size`, and the heads and depths.
Sizes draw_heads(Choices& choose, Draft& draft);
// Checks the last two dims of q, k and v, and returns the types of y and lse.
Inferred infer_from_heads(const Case& c);
Domain domain_of_floats(int input);
// Returns the cost of a case whose queries see this many keys in all.
int64_t work_of_pairs(const Case& c, int64_t pairs);

template <class T>
Outputs<T> attend_to_sequences(const Case& c, const Inputs<T>& in, OutputTypes out,
                               const Buffer<Sequence>& sequences);

}  // namespace shapefuzz::attention
