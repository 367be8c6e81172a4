// ONNX AveragePool: the mean of each window of each channel. Padding counts as zeros with
// `count_include_pad`, and is otherwise left out.

#include "oracles/operators/pooling.hpp"

namespace shapefuzz {
namespace {

// Counts the positions of a window that lie in x or in its padding.
int64_t padded_size(const Windows& windows, const Index& window) {
  int64_t size = 1;
  for (int axis = 0; axis < window.rank(); ++axis) {
    const Slide& slide = windows.axes[axis];
    const auto [first, last] =
        slide.taps_within(window[axis], -slide.before, slide.length + slide.after);
    size = Shape{size, last - first + 1}.elements();
  }
  return size;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const Values<T> x = in[0].cached();
  const Windows windows = pooling_windows(c);
  const bool includes_padding = counts_padding(c);
  Values<T> y(out[0].shape);
  const auto average = [&](int64_t at, int64_t channel, const Index& window,
                           std::span<const Tap> taps) {
    T sum;
    for (const Tap& tap : taps) sum += x[channel + tap.in_channel];
    y.set(at, mean(sum, includes_padding ? padded_size(windows, window) : std::ssize(taps)));
  };
  for_each_pool(x.shape(), windows, average);
  return y;
});

Operator average_pool() {
  Operator op = pooling_operator("AveragePool", float_types, "count_include_pad");
  op.formula = formula;
  return op;
}

const bool registered = register_operator(average_pool());

}  // namespace
}  // namespace shapefuzz
