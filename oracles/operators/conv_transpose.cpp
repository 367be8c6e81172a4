// ONNX ConvTranspose, the adjoint of Conv: each element of x adds a scaled copy of w to a window of
// y. w is [input channel, output channel of the group, kernel...].

#include "oracles/operators/convolution.hpp"

namespace shapefuzz {
namespace {

void draw_output_size(Choices& choose, Draft& draft, const DrawnWindows& drawn) {
  if (choose.chance(40)) {
    Shape extra = drawn.strides;
    for (int64_t& amount : extra) amount = choose.integer(0, amount - 1);
    draft.attr("output_padding", list_of(extra));
  }
  if (!choose.chance(12)) return;
  Shape sizes;
  for (int axis = 0; axis < drawn.lengths.rank(); ++axis) {
    const int64_t whole = (drawn.lengths[axis] - 1) * drawn.strides[axis] + drawn.kernel[axis];
    sizes.push_back(std::max<int64_t>(whole - choose.integer(0, drawn.kernel[axis]), 1));
  }
  draft.attr("output_shape", list_of(sizes));
}

void draw(Choices& choose, Draft& draft) {
  const DrawnWindows drawn = draw_windows(choose, draft, Padding::within_the_kernel, 4);
  const ChannelGroups n = draw_channels(choose, draft, drawn.kernel);
  draw_output_size(choose, draft, drawn);
  draw_tensors(choose, draft, n, drawn.lengths,
               Shape{n.groups * n.inputs, n.outputs} + drawn.kernel);
}

// Turns a Slide over one axis of x into one over y, with a window for each element of x. It works
// out y's length along the axis, and any automatic padding.
Validity reverse_slide(const Case& c, int axis, Slide& slide) {
  const int64_t extra = c.has_attr("output_padding") ? c.list_attr("output_padding")[axis] : 0;
  if (extra < 0 || extra >= std::max(slide.stride, slide.dilation))
    return invalid("output_padding is not below the stride or the dilation");
  if (slide.length == 0) return out_of_contract("a spatial axis is empty");
  slide.windows = slide.length;
  const int64_t whole = (slide.windows - 1) * slide.stride + slide.span() + extra;
  slide.length = c.has_attr("output_shape") ? c.list_attr("output_shape")[axis]
                 : pads_to_same_size(c)     ? slide.windows * slide.stride
                                            : whole - slide.before - slide.after;
  if (slide.length < 0) return invalid("a dim of the output is negative");
  if (slide.length == 0) return out_of_contract("a spatial axis of the output is empty");
  if (!c.has_attr("output_shape") && !pads_to_same_size(c)) return {};

  const int64_t total = whole - slide.length;
  const bool is_upper = c.text_attr("auto_pad") == "SAME_UPPER";
  slide.before = total < 0 ? 0 : is_upper ? total / 2 : total - total / 2;
  // ONNX's own test adds one element at the end in this way.
  const bool is_one_over = total == -1 && !pads_to_same_size(c) && extra + 1 < slide.stride;
  return total >= 0 || is_one_over ? Validity() : out_of_contract("the padding comes out negative");
}

Windows windows_of(const Case& c) {
  Windows windows = read_windows(c, kernel_of(c));
  for (const std::string_view list : {"output_padding", "output_shape"}) {
    if (windows.validity.is_defined() && c.has_attr(list) &&
        c.list_attr(list).size() != windows.axes.size())
      return {invalid("a list does not have an entry for each spatial axis")};
  }
  for (int axis = 0; axis < windows.axes.size(); ++axis) {
    if (const Validity validity = reverse_slide(c, axis, windows.axes[axis]);
        !validity.is_defined())
      return {validity};
  }
  return windows;
}

Inferred infer(const Case& c) {
  if (const Validity validity = check_groups(c); !validity.is_defined()) return validity;
  const Tensor& x = c.input(0);
  const Tensor& w = c.input(1);
  const int64_t outputs = Shape{w.dim(1), c.attr("group")}.elements();
  if (const Validity validity = check_channel_counts(c, w.dim(0), outputs); !validity.is_defined())
    return validity;
  const Windows windows = windows_of(c);
  if (windows.axes.empty()) return windows.validity;
  TensorType y{x.dtype, {x.dim(0), outputs}};
  for (const Slide& slide : windows.axes) y.shape.push_back(slide.length);
  return {y, windows.validity};
}

template <class T>
void add_windows(const Values<T>& x, const Values<T>& w, const Windows& windows, int64_t groups,
                 Values<T>& y) {
  const int64_t inputs = w.dim(0) / groups;
  const int64_t outputs = w.dim(1);
  const int64_t x_places = x.shape().from(2).elements();
  const int64_t y_places = y.shape().from(2).elements();
  const int64_t kernel_size = w.shape().from(2).elements();
  for_each_window(windows, [&](int64_t place, const Index&, std::span<const Tap> taps) {
    // A plane is one channel of one instance of the batch.
    for (int64_t plane = 0; plane < y.dim(0) * y.dim(1); ++plane) {
      T* sums = &y.numbers()[plane * y_places];
      for (int64_t input = 0; input < inputs; ++input) {
        const int64_t x_plane = plane / outputs * inputs + input;
        const T source = x[x_plane * x_places + place];
        const int64_t kernel = (x_plane % x.dim(1) * outputs + plane % outputs) * kernel_size;
        for (const Tap& tap : taps)
          sums[tap.in_channel] += product_term(source, w[kernel + tap.in_kernel]);
      }
    }
  });
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  Values<T> y(out[0].shape);
  if (y.size() == 0) return y;
  const Values<T>& w = in[1];
  const Windows windows = windows_of(c);
  add_windows(in[0], w.cached(), windows, c.attr("group"), y);
  add_bias(c, in[2], y);

  const int64_t inputs = w.dim(0) / c.attr("group");
  const auto output_of = [&](int64_t position) {
    const Index at = index_at(position, w.shape());
    return at[0] / inputs * w.dim(1) + at[1];
  };
  const auto count_taps = [&] {
    Buffer<int64_t> counts(y.shape().from(2).elements(), 0);
    for_each_window(windows, [&](int64_t, const Index&, std::span<const Tap> taps) {
      for (const Tap& tap : taps) ++counts[tap.in_channel];
    });
    return counts;
  };
  allow_skipping_taps(w, output_of, count_taps, y);
  return y;
});

Operator conv_transpose() {
  Operator op = convolution_operator("ConvTranspose");
  op.attributes.push_back(list_attribute("output_padding"));
  op.attributes.push_back(list_attribute("output_shape"));
  op.draw = draw;
  op.infer = infer;
  op.formula = formula;
  return op;
}

const bool registered = register_operator(conv_transpose());

}  // namespace
}  // namespace shapefuzz
