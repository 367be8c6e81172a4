// Edits a case's shapes or values, for the shrinker and the region mapper. A resized case is
// repaired so that it stays usable: indices are brought back into range, masks select the number of
// elements required, and strided tensors keep their axis order and their gaps.
#pragma once

#include <functional>
#include <optional>

#include "fuzzers/generate/values.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Which end of an axis is kept when it is shortened. An axis that is lengthened repeats its
// elements.
enum class Keep : std::uint8_t { head, tail };

// Resizes a case to the values nearest to `wanted` that meet the signature's conditions. Returns
// nothing if none are found, or a tensor would be too large. The signature's shapes must be written
// with symbols.
std::optional<Case> with_symbols(const Contract& contract, const Case& c, SymbolValues wanted,
                                 Keep keep);

// Where a dim is: an axis of an input or, for a list parameter, an index into the list.
struct DimPlace {
  int input;
  int axis;

  bool operator==(const DimPlace&) const = default;
};

// Returns every place at which the case has this dim, in shapes and in lists such as Reshape's
// `shape`.
std::vector<DimPlace> places_of(const Contract& contract, const Case& c, int64_t dim);

// Sets the dim at each of `places`, for shapes written [...]. Returns nothing if a tensor would be
// too large.
std::optional<Case> with_dims(const Contract& contract, const Case& c,
                              std::span<const DimPlace> places, int64_t dim, Keep keep);
// Removes axes, for shapes written [...]. There may be at most one for each input, and removing it
// must not change the number of elements. Attributes and parameters that name the first input's
// axes are renumbered.
Case without_axes(const Contract& contract, const Case& c, std::span<const DimPlace> places);

// Fits what follows from the inputs of `c`, which is `old` after an edit: the layouts of its
// outputs, and the derived inputs of a backward pass. The edits above do this themselves.
void fit_dependents(const Contract& contract, const Case& old, Case& c, Keep keep = Keep::head);

// Returns the new value of an element, given its old value and its row-major position.
using ValueEdit = std::function<double(double value, int64_t position)>;

// Applies the edit to every float input that is not a parameter, and clamps the results to the
// signature's ranges.
Case with_floats_edited(const Contract& contract, const Case& c, const ValueEdit& edit);
// Applies the edit to one input of any dtype, and clamps the results in the same way.
void edit_values(const Contract& contract, Case& c, int input, const ValueEdit& edit);

// Returns edits whose results are all simple values (see is_simple_value()), starting with all
// zeros and all ones.
const std::vector<ValueEdit>& simplifying_edits();
// A ValueEdit that replaces NaN and infinity with 0.
double made_finite(double value, int64_t position);
bool has_only_simple_floats(const Case& c);

// This is a prime, so that rows of the usual widths differ from one another.
inline constexpr int64_t repeated_value_count = 13;
inline constexpr int64_t max_unrepeated_elements = 2 * repeated_value_count;
// Makes each long input that is not a parameter repeat its first few values, so that the case can
// be stored in little space.
Case with_repeating_values(const Contract& contract, Case c);

// Whether the input configures the operator, as Reshape's `shape` does, and is not data.
bool is_parameter(const Contract& contract, const Case& c, int input);
bool holds_float_data(const Contract& contract, const Case& c, int input);
// Returns the values that the signature allows an input of this case to hold.
ValueLimits limits_of(const Contract& contract, const Case& c, int input);

}  // namespace shapefuzz
