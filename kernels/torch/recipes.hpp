// Provides the helpers that the recipes in *_operators.cpp share.
#pragma once

#include "kernels/torch/program.hpp"

namespace kernels::pytorch {

inline int64_t from_front(int64_t axis, int64_t rank) { return axis < 0 ? axis + rank : axis; }
inline bool is_axis(int64_t axis, int64_t rank) { return axis >= -rank && axis < rank; }

// Returns `axis`, but declines the case if the first input is a scalar and the axis is 0 or -1,
// which PyTorch accepts and ONNX does not.
int64_t axis_of(const Program& p, int64_t axis);
inline int64_t axis_of(const Program& p) { return axis_of(p, p.call.attr("axis")); }

// Returns whether the first input is empty along axis `first` or a later one.
bool has_empty_axis(const Program& p, int64_t first);

// Returns 0, 1, ..., count - 1.
DimList first_axes(int64_t count);

Value cast(Program& p, const Value& value, DType dtype);

// Returns the first element of an input, as a number.
Argument number_in(const Program& p, int input);

}  // namespace kernels::pytorch
