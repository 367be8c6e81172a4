// Says how a tensor may lie in a kernel's memory. A signature states it after the tensor's shape,
// as in `a: f32[m, k] row_strided aligned(16)`.
#pragma once

#include <optional>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

struct View {
  // Where there may be padding: nowhere, after each row (`row_strided`), or anywhere (`strided`).
  enum class Gaps : std::uint8_t { none, after_rows, anywhere };

  Gaps gaps = Gaps::none;
  bool unaligned = false;
  // The N of `aligned(N)`, in bytes, or 0.
  int64_t alignment = 0;
  // The axes of `layout(...)`, outermost first. It is empty for row-major order. A "row" runs along
  // the last of them.
  Shape order;
  // Whether these views are only tried, under `with views`, and so may be refused.
  bool is_optional = false;

  bool operator==(const View&) const = default;
  bool is_plain() const { return *this == View(); }

  // Returns the step, in elements, between the addresses that `alignment` allows.
  int64_t unit(DType dtype) const { return std::max<int64_t>(alignment / size_of(dtype), 1); }

  // Returns the allowed layout that is nearest to `wanted`. Strides only ever grow. With no strides
  // wanted, the result has the least padding that is allowed.
  Layout nearest(const TensorType& type, const Layout& wanted = {}) const;

  // Replaces `layout` with the allowed one that puts every element at the same address. Returns
  // what is wrong, such as "is not dense", if there is none. A layout with no strides is taken to
  // mean the one with the least padding.
  std::optional<const char*> fit(const TensorType& type, Layout& layout) const;

  // Whether the layout has more padding than it needs, or has its axes in an order of its own.
  bool has_gaps(const TensorType& type, const Layout& layout) const;
};

}  // namespace shapefuzz
