#include "fuzzers/generate/layouts.hpp"

#include <numeric>

namespace shapefuzz {

void draw_strides(Choices& choose, Tensor& tensor) {
  if (tensor.rank() == 0 || !choose.chance(75)) return;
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
  if (stride <= max_elements && strides != dense_strides(tensor.shape))
    tensor.layout.strides = strides;
}

int64_t draw_offset(Choices& choose) {
  return choose.chance(75) ? choose.one_of({1, 2, 3, 4, 7, 8, 15}) : 0;
}

}  // namespace shapefuzz
