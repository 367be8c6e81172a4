// Computes Conv as a matrix product (im2col). Each row of the left matrix is one window of x, and
// each column of the right is one filter. A tap, which is one position in the filter, reads 0 where
// it falls in the padding.

#include "oracles/fast/convolution.hpp"

#include <array>

#include "oracles/fast/matrix_product.hpp"

namespace shapefuzz {
namespace {

// With fewer output channels in a group, gathering the windows costs more than it saves.
constexpr int64_t min_outputs = 4;
// Windows are gathered this many at a time. That is enough to repay the cost of laying out the
// weights, and keeps the memory needed from growing with x.
constexpr int64_t windows_at_once = 64;

}  // namespace

std::optional<Values<Real>> fast_convolution(const Values<Real>& x, const Values<Real>& w,
                                             const Windows& windows, int64_t groups) {
  const int64_t inputs = w.dim(1);
  const int64_t outputs = w.dim(0) / groups;
  if (outputs < min_outputs || x.dim(0) == 0) return std::nullopt;
  const int64_t x_places = x.shape().from(2).elements();
  const int64_t y_places = windows.counts().elements();
  const int64_t kernel_size = w.shape().from(2).elements();
  const int64_t depth = inputs * kernel_size;

  const Values<Real> image = x.copy();
  Values<Real> y(Shape{x.dim(0), w.dim(0)} + windows.counts());
  std::array<Buffer<Tap>, windows_at_once> taps;
  Buffer<Real> sums;
  for (int64_t first = 0; first < y_places; first += windows_at_once) {
    const int64_t count = std::min(windows_at_once, y_places - first);
    for (int64_t row = 0; row < count; ++row)
      find_taps(windows, index_at(first + row, windows.counts()), taps[row]);
    // The same taps miss x in every group, so their places keep these zeros.
    Values<Real> rows(Shape{count, depth});
    sums.resize(count * outputs);
    for (int64_t group = 0; group < x.dim(0) * groups; ++group) {
      for (int64_t row = 0; row < count; ++row) {
        for (int64_t input = 0; input < inputs; ++input) {
          const Real* channel = image.numbers().data() + (group * inputs + input) * x_places;
          for (const Tap& tap : taps[row])
            rows.set(row * depth + input * kernel_size + tap.in_kernel, channel[tap.in_channel]);
        }
      }
      const Matrix<Real> weights{w, group % groups * outputs * depth, outputs, depth};
      fast_product({rows, 0, count, depth}, weights.transposed(), sums.data());
      for (int64_t row = 0; row < count; ++row) {
        for (int64_t output = 0; output < outputs; ++output)
          y.set((group * outputs + output) * y_places + first + row, sums[row * outputs + output]);
      }
    }
  }
  return y;
}

}  // namespace shapefuzz
