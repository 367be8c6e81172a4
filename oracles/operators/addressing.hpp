// Implements the two ways in which ONNX's gathers and scatters select elements of `data`, their
// first input, by `indices`, their second. A "place" is a row-major position in `data`.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

struct Addressing {
  // Infers the shape of what the indices select.
  Inferred (*selected)(const Case&);
  Domain (*domain)(const Case&, int input);
  bool (*are_in_range)(const Case&);
  // Returns the position in data of each element that is selected. The indices must be in range.
  Buffer<int64_t> (*places)(const Case&);
};

// Selects as GatherElements and ScatterElements do. Each index replaces its own coordinate along
// `axis`: with axis 0, indices[i, j] selects data[indices[i, j], j].
extern const Addressing by_element;
// Selects as GatherND and ScatterND do. The last axis of the indices holds tuples of coordinates:
// in data of rank 3, the tuple (1, 2) selects data[1, 2, :].
extern const Addressing by_tuple;

// Each draws data and indices, and returns the shape of what they select.
Shape draw_elements(Choices& choose, Draft& draft);
Shape draw_tuples(Choices& choose, Draft& draft, bool may_be_batched);

}  // namespace shapefuzz
