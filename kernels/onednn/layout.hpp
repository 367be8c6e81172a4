// Describes a tensor's type, dims and strides or format, from which a oneDNN memory descriptor is
// made. Making the descriptor calls the library, so it is put off until the case runs.
#pragma once

#include <optional>

#include "kernels/onednn/spelled.hpp"

namespace kernels::onednn {

struct Layout {
  DType dtype = DType::f32;
  DimList dims;
  DimList strides;
  // If this is set, `strides` is ignored.
  std::optional<Spelled<format_tag>> tag;

  // The library has no scalars, so one becomes a vector.
  static Layout of(const shapefuzz::TensorView& tensor);
  static Layout row_major(DType dtype, DimList dims);

  int rank() const { return static_cast<int>(dims.size()); }
  bool is_row_major() const;
  // Returns whether an outer axis's stride is less than an inner axis's stride times its length, so
  // that the two interleave in memory.
  bool interleaves() const;

  // These return other views of the same memory.
  Layout with_axis_at(int axis) const;
  Layout with_rank(int least) const;
  Layout with_axes_swapped(int first, int second) const;
  Layout with_first_axis_split(int64_t parts) const;

  // Returns the layout for a copy in the format "any", "channels_last", "blocked8" or "blocked16".
  // The last three need a rank of 3 to 5, and give row-major at any other rank.
  Layout in_format(std::string_view format) const;

  dnnl::memory::desc descriptor() const;
  std::string text() const;
};

const char* cpp_type_of(DType dtype);

}  // namespace kernels::onednn
