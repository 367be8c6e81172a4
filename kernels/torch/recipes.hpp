// What the recipes of ATen's operators share.
#pragma once

#include "kernels/torch/program.hpp"

namespace kernels::pytorch {

inline int64_t from_front(int64_t axis, int64_t rank) { return axis < 0 ? axis + rank : axis; }
inline bool is_axis(int64_t axis, int64_t rank) { return axis >= -rank && axis < rank; }

// An `axis` for the first input. PyTorch lets a scalar have one, as if it were a vector.
int64_t axis_of(const Program& p, int64_t axis);
inline int64_t axis_of(const Program& p) { return axis_of(p, p.call.attr("axis")); }

// Whether the first input is empty along that axis or a later one.
bool has_empty_axis(const Program& p, int64_t first);

// 0, 1, and so on, below `count`.
DimList first_axes(int64_t count);

Value cast(Program& p, const Value& value, DType dtype);

// The first element of an input.
Argument number_in(const Program& p, int input);

}  // namespace kernels::pytorch
