// Cases that differ from a given one in one way, and are fixed so as to stay usable: indices are
// brought back in range, masks select as many as before, and strides keep their character.
#pragma once

#include <functional>
#include <optional>

#include "fuzzers/generate/values.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Which end of an axis survives when it gets shorter. One that gets longer repeats.
enum class Keep : std::uint8_t { head, tail };

// For a signature with symbols. The values are the nearest that meet its conditions.
std::optional<Case> with_symbols(const Contract& contract, const Case& c, SymbolValues wanted,
                                 Keep keep);

struct DimPlace {
  int input;
  int axis;

  bool operator==(const DimPlace&) const = default;
};

// Where the case has this dim, in shapes and in lists such as Reshape's.
std::vector<DimPlace> places_of(const Contract& contract, const Case& c, int64_t dim);

// These two are for shapes written [...].
std::optional<Case> with_dims(const Contract& contract, const Case& c,
                              std::span<const DimPlace> places, int64_t dim, Keep keep);
// Drops axes of size 1, at most one from each input. Attributes that name later axes follow them.
Case without_axes(const Contract& contract, const Case& c, std::span<const DimPlace> places);

// Gives the new value of the element at a position.
using ValueEdit = std::function<double(double value, int64_t position)>;

// Leaves parameters alone, and keeps to the signature's ranges.
Case with_floats_edited(const Contract& contract, const Case& c, const ValueEdit& edit);
void edit_values(const Contract& contract, Case& c, int input, const ValueEdit& edit);

// Edits that leave only tame values.
const std::vector<ValueEdit>& simplifying_edits();
double made_finite(double value, int64_t position);
bool has_only_simple_floats(const Case& c);

bool is_parameter(const Contract& contract, const Case& c, int input);
bool holds_float_data(const Contract& contract, const Case& c, int input);
// What the signature allows an input of this case to hold.
ValueLimits limits_of(const Contract& contract, const Case& c, int input);

}  // namespace shapefuzz
