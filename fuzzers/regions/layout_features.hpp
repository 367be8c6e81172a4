// Defines the features that read how a tensor lies in memory, such as "strided(x)" and "offset(y)".
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// An input's position, or an output's index.
struct TensorPlace {
  int index;
  bool is_output = false;
};

// Adds no features if the signature allows the tensor only one layout.
void add_layout_features(const Contract& contract, TensorPlace place,
                         std::vector<Feature>& features);

}  // namespace shapefuzz
