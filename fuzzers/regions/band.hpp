// Finds a band: the range of values that one element must lie in for a case to fail, as in "x holds
// a value from 88.4 to 88.7". A threshold on max(x) or min(x) cannot express this, since other
// elements may lie on both sides of the range.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Takes the only data element of `smallest` that is neither 0 nor 1, and raises and lowers it until
// the case passes. Returns a flag feature for the range found, or nothing unless there is exactly
// one such element and it is a finite float.
std::optional<Feature> find_band(const Contract& contract, const Case& smallest,
                                 const std::function<bool(const Case&)>& fails);

// Rebuilds a band from its key, such as "has_value_between(x, 88.4, 88.7)", so that a stored rule
// can be tested. Each end is moved outwards by the factor `margin`. Returns nothing if the key is
// not that of a band on one of the inputs.
std::optional<Feature> band_from_key(const std::vector<Feature>& features, const std::string& key,
                                     double margin = 1);

}  // namespace shapefuzz
