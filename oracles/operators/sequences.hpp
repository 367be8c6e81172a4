// Provides what operators on a batch of padded sequences share. The first two axes are time and
// batch, in either order. The second input gives each sequence's length: the steps before that are
// "real", and the rest are padding. MXNet's operators take every step as real if it is left out.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

int64_t time_axis_of(const Case& c);

// Draws the data, and the lengths if it has them.
void draw_sequences(Choices& choose, Draft& draft, int64_t time_axis, bool has_lengths);
// Draws the data and usually the lengths, and sets MXNet's `axis`.
void draw_mxnet_sequences(Choices& choose, Draft& draft, int64_t time_axis);

// Checks the shapes, and infers an output like the data.
Inferred infer_sequences(const Case& c);

// Starts an operator with MXNet's inputs and attributes. Its reference is `compute`, which is
// called only if the lengths are in range.
Operator sequence_operator(Name name, Expected (*compute)(const Case&, OutputTypes,
                                                          const Buffer<int64_t>& lengths));

}  // namespace shapefuzz
