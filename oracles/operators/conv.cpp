// ONNX Conv, over any number of spatial axes: the sum of x times w over a window, and over the
// input channels of a group. w is [output channel, input channel of the group, kernel...].

#include "oracles/fast/convolution.hpp"
#include "oracles/operators/convolution.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const DrawnWindows drawn = draw_windows(choose, draft, Padding::any, 4);
  const ChannelGroups n = draw_channels(choose, draft, drawn.kernel);
  draw_tensors(choose, draft, n, drawn.lengths,
               Shape{n.groups * n.outputs, n.inputs} + drawn.kernel);
}

Inferred infer(const Case& c) {
  if (const Validity validity = check_groups(c); !validity.is_defined()) return validity;
  const Tensor& x = c.input(0);
  const Tensor& w = c.input(1);
  const int64_t inputs = Shape{w.dim(1), c.attr("group")}.elements();
  if (const Validity validity = check_channel_counts(c, inputs, w.dim(0)); !validity.is_defined())
    return validity;
  const Windows windows = slide_windows(c, kernel_of(c));
  if (windows.axes.empty()) return windows.validity;
  return {TensorType{x.dtype, Shape{x.dim(0), w.dim(0)} + windows.counts()}, windows.validity};
}

template <class T>
Values<T> convolve(const Values<T>& x, const Values<T>& w, const Windows& windows, int64_t groups) {
  Values<T> y(Shape{x.dim(0), w.dim(0)} + windows.counts());
  const int64_t inputs = w.dim(1);
  const int64_t outputs = w.dim(0) / groups;
  const int64_t x_places = x.shape().from(2).elements();
  const int64_t y_places = y.shape().from(2).elements();
  const int64_t kernel_size = w.shape().from(2).elements();
  for_each_window(windows, [&](int64_t place, const Index&, std::span<const Tap> taps) {
    // A plane is one channel of one instance of the batch.
    for (int64_t plane = 0; plane < y.dim(0) * y.dim(1); ++plane) {
      T sum;
      for (int64_t input = 0; input < inputs; ++input) {
        const int64_t channel = (plane / outputs * inputs + input) * x_places;
        const int64_t kernel = (plane % y.dim(1) * inputs + input) * kernel_size;
        for (const Tap& tap : taps)
          sum += product_term(x[channel + tap.in_channel], w[kernel + tap.in_kernel]);
      }
      y.set(plane * y_places + place, sum);
    }
  });
  return y;
}

// Turns the sums into the output.
template <class T>
Values<T> finish(const Case& c, const Inputs<T>& in, const Windows& windows, Values<T> y) {
  add_bias(c, in[2], y);
  const int64_t weights_per_output = in[1].shape().from(1).elements();
  const auto count_taps = [&] {
    Buffer<int64_t> counts;
    for_each_window(windows, [&](int64_t, const Index&, std::span<const Tap> taps) {
      counts.push_back(std::ssize(taps));
    });
    return counts;
  };
  allow_skipping_taps(in[1], [&](int64_t at) { return at / weights_per_output; }, count_taps, y);
  return y;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  if (out[0].shape.elements() == 0) return Values<T>(out[0].shape);
  const Windows windows = slide_windows(c, kernel_of(c));
  Values<T> sums = convolve(in[0].cached(), in[1].cached(), windows, c.attr("group"));
  return finish(c, in, windows, std::move(sums));
});

std::optional<Expected> fast_path(const Case& c, OutputTypes out) {
  const Inputs<Real> in(c);
  const Windows windows = slide_windows(c, kernel_of(c));
  std::optional<Values<Real>> sums = fast_convolution(in[0], in[1], windows, c.attr("group"));
  if (!sums) return std::nullopt;
  return tabulate(out[0], finish(c, in, windows, std::move(*sums)));
}

Operator conv() {
  Operator op = convolution_operator("Conv");
  op.draw = draw;
  op.infer = infer;
  op.formula = formula;
  op.fast_path = fast_path;
  return op;
}

const bool registered = register_operator(conv());

}  // namespace
}  // namespace shapefuzz
