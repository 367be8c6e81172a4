// "x holds a value from 88.4 to 88.7": the values that one element must have for a case to fail.
// A maximum or a minimum cannot say this, since other elements may lie on both sides.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Moves the one odd element of `smallest` both ways until the case passes. Nothing if there is no
// such element.
std::optional<Feature> find_band(const Contract& contract, const Case& smallest,
                                 const std::function<bool(const Case&)>& fails);

// A band is known by its key alone, so that a saved rule can be read back. Its ends are moved
// apart by the factor `margin`.
std::optional<Feature> band_from_key(const std::vector<Feature>& features, const std::string& key,
                                     double margin = 1);

}  // namespace shapefuzz
