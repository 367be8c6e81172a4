// Defines shapes, indices and strides, and the arithmetic on them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

namespace shapefuzz {

using std::int64_t;

inline constexpr int max_rank = 8;
// The limit on one tensor's elements. For a strided tensor, the gaps count too.
inline constexpr int64_t max_elements = int64_t{1} << 25;

// A list of up to `max_rank` integers, stored inline. Adding more throws Error.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) { append({dims.begin(), dims.size()}); }
  static Shape of(std::span<const int64_t> dims) { return Shape().append(dims); }
  static Shape filled(int rank, int64_t value) {
    Shape shape;
    for (int axis = 0; axis < rank; ++axis) shape.push_back(value);
    return shape;
  }

  int rank() const { return rank_; }
  std::size_t size() const { return rank_; }
  const int64_t* data() const { return dims_.data(); }
  const int64_t* begin() const { return data(); }
  const int64_t* end() const { return data() + rank_; }
  int64_t* data() { return dims_.data(); }
  int64_t* begin() { return dims_.data(); }
  int64_t* end() { return dims_.data() + rank_; }
  int64_t operator[](int64_t axis) const { return dims_[axis]; }
  int64_t& operator[](int64_t axis) { return dims_[axis]; }
  int64_t back() const { return dims_[rank_ - 1]; }

  void push_back(int64_t dim) {
    if (rank_ == max_rank) fail_for_rank();
    dims_[rank_++] = dim;
  }
  Shape& append(std::span<const int64_t> dims) {
    for (const int64_t dim : dims) push_back(dim);
    return *this;
  }

  // Returns the dims from axis `first` up to but not including axis `last`.
  Shape slice(int first, int last) const { return of({begin() + first, begin() + last}); }
  Shape from(int first) const { return slice(first, rank_); }
  Shape without(int axis) const { return slice(0, axis).append(from(axis + 1)); }
  Shape with(int axis, int64_t dim) const {
    Shape changed = *this;
    changed[axis] = dim;
    return changed;
  }

  // Returns the product of the dims, or INT64_MAX if that overflows.
  int64_t elements() const {
    int64_t product = 1;
    for (const int64_t dim : *this) {
      if (__builtin_mul_overflow(product, dim, &product)) product = INT64_MAX;
    }
    return product;
  }

  friend Shape operator+(Shape left, const Shape& right) { return left.append(right); }
  friend bool operator==(const Shape& left, const Shape& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  }

 private:
  [[noreturn]] static void fail_for_rank();

  std::array<int64_t, max_rank> dims_{};
  int rank_ = 0;
};

using Index = Shape;
using Strides = Shape;

// Whether no dim is negative and the shape has at most `max_elements` elements. A dim of 0 counts
// as 1, since a kernel may still loop over an empty tensor's other dims.
bool is_within_limits(const Shape& shape);

Strides dense_strides(const Shape& shape);

inline int64_t offset_of(const Index& at, const Strides& strides) {
  int64_t offset = 0;
  for (int axis = 0; axis < strides.rank(); ++axis) offset += at[axis] * strides[axis];
  return offset;
}

// Returns the index of the element at a row-major position.
Index index_at(int64_t position, const Shape& shape);

// Calls `visit` with the index of each element, in row-major order.
template <class Visit>
void for_each_index(const Shape& shape, const Visit& visit) {
  Index at = Shape::filled(shape.rank(), 0);
  for (int64_t left = shape.elements(); left > 0; --left) {
    visit(static_cast<const Index&>(at));
    for (int axis = shape.rank() - 1; axis >= 0 && ++at[axis] == shape[axis]; --axis) at[axis] = 0;
  }
}

// Broadcasts two shapes by NumPy's rule. Returns nothing if they are incompatible.
std::optional<Shape> broadcast(const Shape& a, const Shape& b);

// Returns the strides with which to read a dense tensor of `shape` after it is broadcast to `rank`
// axes. A broadcast axis has the stride 0.
Strides broadcast_strides(const Shape& shape, int rank);

// Converts an axis in [-rank, rank) to one in [0, rank). Returns nothing if it is out of range.
std::optional<int> normalize_axis(int64_t axis, int rank);

std::string to_text(std::span<const int64_t> values);  // "[2, 3]"

}  // namespace shapefuzz
