// The two ways in which ONNX's gathers and scatters name places in `data`, their first input, by
// `indices`, their second.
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

// Each index replaces its own coordinate along `axis`.
extern const Addressing by_element;
// Each row of the indices' last axis names a slice of data.
extern const Addressing by_tuple;

// Each draws data and indices, and returns the shape of what they select.
Shape draw_elements(Choices& choose, Draft& draft);
Shape draw_tuples(Choices& choose, Draft& draft, bool may_be_batched);

}  // namespace shapefuzz
