// Shapes, indices and strides.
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
// Of one tensor, counting the gaps of a strided one.
inline constexpr int64_t max_elements = int64_t{1} << 25;

// Up to max_rank integers, held in place. Going past that is an Error.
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

  // The axes from `first` up to but not including `last`.
  Shape slice(int first, int last) const { return of({begin() + first, begin() + last}); }
  Shape from(int first) const { return slice(first, rank_); }
  Shape without(int axis) const { return slice(0, axis).append(from(axis + 1)); }
  Shape with(int axis, int64_t dim) const {
    Shape changed = *this;
    changed[axis] = dim;
    return changed;
  }

  // Saturates instead of overflowing.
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

// Whether a tensor of this shape is within the limits. An empty one must be too, with its zero
// dims taken as 1, since a kernel may loop over the others.
bool is_within_limits(const Shape& shape);

Strides dense_strides(const Shape& shape);

inline int64_t offset_of(const Index& at, const Strides& strides) {
  int64_t offset = 0;
  for (int axis = 0; axis < strides.rank(); ++axis) offset += at[axis] * strides[axis];
  return offset;
}

Index index_at(int64_t position, const Shape& shape);

// In row-major order.
template <class Visit>
void for_each_index(const Shape& shape, const Visit& visit) {
  Index at = Shape::filled(shape.rank(), 0);
  for (int64_t left = shape.elements(); left > 0; --left) {
    visit(static_cast<const Index&>(at));
    for (int axis = shape.rank() - 1; axis >= 0 && ++at[axis] == shape[axis]; --axis) at[axis] = 0;
  }
}

// NumPy's rule. Nothing if the shapes do not fit together.
std::optional<Shape> broadcast(const Shape& a, const Shape& b);

// Strides that read a dense tensor of `shape` with an index of the rank it is broadcast to.
Strides broadcast_strides(const Shape& shape, int rank);

// An axis in [-rank, rank) as one in [0, rank).
std::optional<int> normalize_axis(int64_t axis, int rank);

std::string to_text(std::span<const int64_t> values);  // "[2, 3]"

}  // namespace shapefuzz
