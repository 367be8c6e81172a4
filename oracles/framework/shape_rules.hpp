// Provides the helpers that operators share for checking shapes and for drawing cases.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

bool all_within(const Tensor& integers, IntegerRange range);

// Turns an index in [-count, count) into one in [0, count).
inline int64_t wrap(int64_t index, int64_t count) { return index < 0 ? index + count : index; }
inline IntegerRange index_range(int64_t count) { return {-count, count - 1}; }

// Returns the attribute `axis`, counted from the front. The shape rule must have found it in range.
inline int axis_of(const Case& c) {
  return static_cast<int>(wrap(c.attr("axis"), c.input(0).rank()));
}

// Returns the axes from 0 to `count` - 1.
Buffer<int64_t> first_axes(std::size_t count);

// Reorders a shape, so that entry i of the result is entry `order[i]` of `shape`.
inline Shape permuted(const Shape& shape, std::span<const int64_t> order) {
  Shape result;
  for (const int64_t axis : order) result.push_back(shape[axis]);
  return result;
}

// Whether `from` broadcasts to `to` by NumPy's rule, without changing `to`.
inline bool broadcasts_to(const Shape& from, const Shape& to) { return broadcast(from, to) == to; }

// Returns the class of a case with an index out of range, which is usually invalid. If `selected`
// is empty a kernel need not refuse, since libraries return before they look at such indices.
inline Validity stray_index(const TensorType& selected) {
  return selected.shape.elements() == 0 ? out_of_contract("an unused index is out of range")
                                        : invalid("an index is out of range");
}

// Returns the more severe of the two: invalid, then unspecified, then defined.
inline Validity operator&(const Validity& first, const Validity& second) {
  return first.is_defined() || (second.is_invalid() && !first.is_invalid()) ? second : first;
}

// These check that a parameter, if it is given, is a scalar or a list. Many libraries take a list
// of one element for a scalar, so that is out of contract rather than invalid.
Validity check_scalar(const Case& c, std::size_t input);
Validity check_list(const Case& c, std::size_t input);
// Checks a list of the first input's axes.
Validity check_axes(const Case& c, std::size_t input);

// Returns values for the operands of a sum of `terms` products, such that it seldom overflows.
Domain domain_of_products(DType dtype, int64_t terms);

// Draws some of the axes of a tensor of this rank, in any order and counted from either end.
Buffer<int64_t> draw_axes(Choices& choose, int rank);

// Checks attributes that are flags. ONNX does not say what a flag other than 0 or 1 means.
Validity check_flags(const Case& c, std::initializer_list<std::string_view> names);

}  // namespace shapefuzz
