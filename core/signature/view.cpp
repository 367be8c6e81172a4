#include "core/signature/view.hpp"

#include <numeric>

namespace shapefuzz {
namespace {

int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

// The stride of an axis of length 1 moves no element, and nor does any stride of an empty tensor.
bool have_same_addresses(const TensorType& type, const Layout& a, const Layout& b) {
  if (type.shape.elements() == 0 || a.strides == b.strides) return true;
  const Strides first = a.strides_for(type.shape);
  const Strides second = b.strides_for(type.shape);
  for (int axis = 0; axis < type.shape.rank(); ++axis) {
    if (type.shape[axis] > 1 && first[axis] != second[axis]) return false;
  }
  return true;
}

// Returns the axes from the innermost in memory to the outermost.
Shape innermost_first(const View& view, int rank, const Strides& wanted) {
  Shape axes = view.order;
  if (axes.rank() == 0) {
    axes = Shape::filled(rank, 0);
    std::iota(axes.begin(), axes.end(), 0);
  }
  std::ranges::reverse(axes);
  if (view.gaps == View::Gaps::anywhere && view.order.rank() == 0 && wanted.rank() > 0)
    std::ranges::sort(axes, {}, [&](int64_t axis) { return std::pair(wanted[axis], -axis); });
  return axes;
}

}  // namespace

Layout View::nearest(const TensorType& type, const Layout& wanted) const {
  Layout layout{.offset = unaligned       ? wanted.offset
                          : alignment > 0 ? round_up(wanted.offset, unit(type.dtype))
                                          : 0};
  if (order.rank() == 0 && (gaps == Gaps::none || is_packed(type.dtype))) return layout;
  if (order.rank() == 0 && gaps == Gaps::anywhere && alignment == 0)
    return {wanted.strides, layout.offset};

  const int rank = type.shape.rank();
  const int64_t row_axis = order.rank() > 0 ? order.back() : rank - 1;
  Strides strides = type.shape;
  int64_t reach = 1;
  for (const int64_t axis : innermost_first(*this, rank, wanted.strides)) {
    const bool may_pad = gaps == Gaps::anywhere || (gaps == Gaps::after_rows && axis != row_axis);
    strides[axis] =
        may_pad && wanted.strides.rank() > 0 ? std::max(wanted.strides[axis], reach) : reach;
    if (may_pad && axis != row_axis) strides[axis] = round_up(strides[axis], unit(type.dtype));
    // Past the limit, the tensor is refused anyway.
    reach = std::min(strides[axis] * std::max<int64_t>(type.shape[axis], 1), max_elements + 1);
  }
  if (strides != dense_strides(type.shape)) layout.strides = strides;
  return layout;
}

std::optional<const char*> View::fit(const TensorType& type, Layout& layout) const {
  const bool has_strides = layout.strides.rank() > 0;
  if (has_strides && layout.strides.rank() != type.shape.rank())
    return "does not have a stride for each dim";
  const Layout allowed = nearest(type, layout);
  if (has_strides && !have_same_addresses(type, layout, allowed))
    return gaps == Gaps::none && order.rank() == 0 ? "is not dense" : "has other strides";
  if (allowed.offset != layout.offset) return "has an offset";
  layout = allowed;
  if (layout.strides.rank() == 0) return std::nullopt;
  const Tensor placed = Tensor::declared(type, layout);
  if (placed.extent() > max_elements) return "has strides that reach past the limit";
  if (!placed.is_free_of_overlap()) return "has elements that overlap";
  return std::nullopt;
}

bool View::has_gaps(const TensorType& type, const Layout& layout) const {
  return !have_same_addresses(type, layout, nearest(type));
}

}  // namespace shapefuzz
