// Draws Resize's cases, and works out what each does along each axis. resize.cpp has the
// mathematics.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

// How one axis is resized.
struct Stretch {
  int64_t from;
  int64_t to;
  // This is `to / from`, unless the case gives a scale, or keeps the aspect ratio.
  double scale = 1;
  // The region of interest, as shares of the axis.
  double start = 0;
  double end = 1;
};

struct Stretches {
  Validity validity;
  // One for each axis of x. It is empty if the case is invalid.
  Buffer<Stretch> axes;
};

Stretches stretches_of(const Case& c);

// Returns Resize, which lacks only its formula.
Operator resize_operator();

}  // namespace shapefuzz
