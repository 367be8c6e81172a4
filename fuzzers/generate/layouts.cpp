#include "fuzzers/generate/layouts.hpp"

#include <numeric>

namespace shapefuzz {

namespace {

// Draws the strides of a sliced or transposed view, or none.
Strides draw_strides(Choices& choose, const Tensor& tensor) {
  if (tensor.rank() == 0 || !choose.chance(75)) return {};
  Shape innermost_first = tensor.shape;
  std::iota(innermost_first.begin(), innermost_first.end(), 0);
  std::reverse(innermost_first.begin(), innermost_first.end());
  if (choose.chance(45)) {
    for (int place = 0; place + 1 < tensor.rank(); ++place) {
      std::swap(innermost_first[place], innermost_first[choose.integer(place, tensor.rank() - 1)]);
    }
  }

  Strides strides = tensor.shape;
  int64_t stride = 1;
  for (const int64_t axis : innermost_first) {
    enum Gap : std::uint8_t { none, padded, stepped, rounded_up };
    const auto gap = static_cast<Gap>(choose.weighted({55, 25, 12, 8}));
    if (gap == padded) stride += choose.integer(1, 3);
    if (gap == stepped) stride *= 2;
    if (gap == rounded_up && stride > 1) stride += 8 - stride % 8;
    strides[axis] = stride;
    stride *= std::max<int64_t>(tensor.dim(axis), 1);
  }
  return stride <= max_elements && strides != dense_strides(tensor.shape) ? strides : Strides();
}

// Draws padding after the rows of a tensor, and after each run of rows. The tensor may be a few
// elements short of its leading dimension, a whole number of vectors wide, or a slice of one that
// is several times as wide.
Strides draw_row_strides(Choices& choose, const View& view, const TensorType& type) {
  if (!choose.chance(85)) return {};
  Strides strides = Tensor::declared(type, view.nearest(type)).strides();
  const int rank = type.shape.rank();
  for (int place = rank - 2; place >= 0; --place) {
    const int64_t axis = view.order.rank() > 0 ? view.order[place] : place;
    const int64_t least = Tensor::declared(type, view.nearest(type, {strides})).strides()[axis];
    enum Gap : std::uint8_t { none, few, some, rounded_up, slice };
    const auto gap =
        static_cast<Gap>(choose.weighted({place == rank - 2 ? 10 : 40, 35, 20, 15, 20}));
    strides[axis] = gap == few          ? least + choose.integer(1, 3)
                    : gap == some       ? least + choose.integer(4, 67)
                    : gap == rounded_up ? least + 16 - least % 16
                    : gap == slice      ? least * choose.integer(2, 3)
                                        : least;
  }
  return strides;
}

int64_t draw_offset(Choices& choose, const View& view, DType dtype) {
  if (view.alignment > 0) return choose.chance(60) ? view.unit(dtype) : 0;
  return view.unaligned && choose.chance(75) ? choose.one_of({1, 2, 3, 4, 7, 8, 15}) : 0;
}

// Returns strides for `shape` that keep the old tensor's order of axes in memory, with a gap of one
// element wherever the old tensor had a gap.
Strides strides_like(const Tensor& old, const Shape& shape) {
  if (old.layout.strides.rank() == 0) return {};
  Shape innermost_first = shape;
  std::iota(innermost_first.begin(), innermost_first.end(), 0);
  std::ranges::sort(innermost_first, {},
                    [&](int64_t axis) { return std::pair(old.layout.strides[axis], -axis); });
  Strides strides = shape;
  int64_t old_reach = 1;
  int64_t reach = 1;
  for (const int64_t axis : innermost_first) {
    strides[axis] = reach + (old.layout.strides[axis] > old_reach ? 1 : 0);
    old_reach = old.layout.strides[axis] * std::max<int64_t>(old.dim(axis), 1);
    reach = strides[axis] * std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

// Falls back on the least padding if the wanted layout would be above the limits.
Layout nearest_within_limits(const View& view, const TensorType& type, const Layout& wanted) {
  const Layout layout = view.nearest(type, wanted);
  const bool fits = Tensor::declared(type, layout).extent() <= max_elements;
  return fits ? layout : view.nearest(type, {.offset = wanted.offset});
}

}  // namespace

Layout draw_layout(Choices& choose, const View& view, const TensorType& type) {
  Layout wanted;
  if (view.gaps == View::Gaps::anywhere)
    wanted.strides = draw_strides(choose, Tensor::declared(type, {}));
  if (view.gaps == View::Gaps::after_rows) wanted.strides = draw_row_strides(choose, view, type);
  wanted.offset = draw_offset(choose, view, type.dtype);
  return nearest_within_limits(view, type, wanted);
}

Layout resized_layout(const View& view, const Tensor& old, const TensorType& type) {
  if (static_cast<const TensorType&>(old) == type) return old.layout;
  const bool keeps_strides = old.rank() == type.shape.rank();
  return nearest_within_limits(
      view, type, {keeps_strides ? strides_like(old, type.shape) : Strides(), old.layout.offset});
}

Layout layout_with_gaps(const View& view, const TensorType& type, int64_t offset) {
  Strides doubled = Tensor::declared(type, view.nearest(type)).strides();
  for (int64_t& stride : doubled) stride *= 2;
  return nearest_within_limits(view, type, {doubled, offset});
}

}  // namespace shapefuzz
