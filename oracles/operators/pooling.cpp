// ONNX MaxPool and AveragePool: the maximum or the mean of each window of each channel.
//
// With `ceil_mode` the last window may hang over the padding, and the overhang is never counted.
// MaxPool's second output says where in x each maximum is; of equal ones, any will do.

#include "oracles/framework/windows.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft, Name flag) {
  const Padding padding = choose.chance(5) ? Padding::any : Padding::within_the_kernel;
  const DrawnWindows drawn = draw_windows(choose, draft, padding, 2);
  draft.attr("kernel_shape", list_of(drawn.kernel));
  draft.attr("ceil_mode", int64_t{choose.chance(35)});
  draft.attr(flag, int64_t{choose.chance(35)});
  draft.input(choose.dims(2) + drawn.lengths);
}

bool counts_padding(const Case& c) {
  return c.has_attr("count_include_pad") && c.attr("count_include_pad") != 0;
}

Windows windows_of(const Case& c) {
  return slide_windows(c, c.list_attr("kernel_shape"), c.attr("ceil_mode") != 0);
}

Validity check_slide(const Case& c, const Slide& slide) {
  const int64_t reach = slide.start(slide.windows - 1) + slide.span();
  // ONNX's text and its shape inference disagree on these.
  if (pads_to_same_size(c) && reach < slide.length)
    return out_of_contract("the padding comes out negative");
  if (c.text_attr("auto_pad") == "VALID" && reach > slide.length)
    return out_of_contract("ceil_mode adds a window to those that are VALID");
  if (slide.start(slide.windows - 1) >= slide.length)
    return out_of_contract("a window starts in the right padding");

  for (int64_t window = 0; window < std::min(slide.windows, max_elements) &&
                           slide.start(window) < 0 && !counts_padding(c);
       ++window) {
    if (slide.taps_within(window, 0, slide.length).empty())
      return out_of_contract("a window has only padding");
  }
  return {};
}

Inferred infer(const Case& c, std::string_view flag) {
  const Windows windows = windows_of(c);
  if (windows.axes.empty()) return windows.validity;
  Validity validity = windows.validity & check_flags(c, {"ceil_mode", flag});
  for (const Slide& slide : windows.axes) validity = validity & check_slide(c, slide);
  return {TensorType{c.input(0).dtype, c.input(0).shape.slice(0, 2) + windows.counts()}, validity};
}

// Calls `visit(position in y, start of the channel in x, window, taps)` for each element of y.
template <class Visit>
void for_each_window(const Shape& x, const Windows& windows, const Visit& visit) {
  const int64_t channels = x[0] * x[1];
  const int64_t x_places = x.from(2).elements();
  const int64_t y_places = windows.counts().elements();
  if (channels == 0) return;
  Buffer<Tap> taps;
  int64_t place = 0;
  for_each_index(windows.counts(), [&](const Index& window) {
    find_taps(windows, window, taps);
    for (int64_t channel = 0; channel < channels; ++channel)
      visit(channel * y_places + place, channel * x_places, window, taps);
    ++place;
  });
}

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

Expected average(const Case& c, OutputTypes out) {
  const Values<Real> x(c.input(0));
  const Windows windows = windows_of(c);
  const bool includes_padding = counts_padding(c);
  Output<Real> y(out[0]);
  for_each_window(x.shape(), windows,
                  [&](int64_t at, int64_t channel, const Index& window, const Buffer<Tap>& taps) {
                    Real sum;
                    for (const Tap& tap : taps) sum += x[channel + tap.in_channel];
                    y.set(at, mean(sum, includes_padding ? padded_size(windows, window)
                                                         : static_cast<int64_t>(taps.size())));
                  });
  return y.finish();
}

// Finds the maxima of windows, and their indices as MaxPool numbers them.
class Maxima {
 public:
  explicit Maxima(const Case& c)
      : x_(c.input(0)), windows_(windows_of(c)), is_column_major_(c.attr("storage_order") != 0) {}

  Expected expected(OutputTypes out) const {
    Tensor values = Tensor::unset(x_.dtype, out[0].shape);
    Tensor indices = Tensor::unset(DType::i64, out[1].shape);
    for_each_window(x_.shape, windows_,
                    [&](int64_t at, int64_t channel, const Index&, const Buffer<Tap>& taps) {
                      const int64_t best = first_maximum(channel, taps);
                      values.copy_element(at, x_, channel + best);
                      indices.set_integer(at, channel + numbered(best));
                    });
    return Expected(std::move(values)) + std::move(indices);
  }

  bool has_several_answers() const {
    bool has_several = false;
    for_each_window(x_.shape, windows_,
                    [&](int64_t, int64_t channel, const Index&, const Buffer<Tap>& taps) {
                      const double highest = x_.real(channel + first_maximum(channel, taps));
                      const auto ties = [&](const Tap& tap) {
                        return flushed(x_.real(channel + tap.in_channel)) == highest;
                      };
                      // NaN ties with nothing, and neither does a subnormal that may be flushed.
                      has_several = has_several || std::ranges::count_if(taps, ties) != 1;
                    });
    return has_several;
  }

  // ONNX does not say whether NaN is a maximum, so a window that holds one may give anything.
  ElementFlags operator()(std::span<const Tensor> actual, int output) const {
    ElementFlags flags(actual[output].size(), 0);
    for_each_window(
        x_.shape, windows_,
        [&](int64_t at, int64_t channel, const Index&, const Buffer<Tap>& taps) {
          const double highest = flushed(x_.real(channel + first_maximum(channel, taps)));
          flags[at] = std::isnan(highest) || std::ranges::any_of(taps, [&](const Tap& tap) {
                        const double value = x_.real(channel + tap.in_channel);
                        if (flushed(value) != highest) return false;
                        return output == 0
                                   ? actual[0].real(at) == value || actual[0].real(at) == highest
                                   : actual[1].integer(at) == channel + numbered(tap.in_channel);
                      });
        });
    return flags;
  }

 private:
  int64_t first_maximum(int64_t channel, const Buffer<Tap>& taps) const {
    int64_t best = taps[0].in_channel;
    double highest = -INFINITY;
    for (const Tap& tap : taps) {
      const double value = x_.real(channel + tap.in_channel);
      if (std::isnan(value)) return tap.in_channel;
      if (value <= highest) continue;
      highest = value;
      best = tap.in_channel;
    }
    return best;
  }

  int64_t numbered(int64_t in_channel) const {
    if (!is_column_major_) return in_channel;
    const Index at = index_at(in_channel, x_.shape.from(2));
    int64_t number = 0;
    for (int axis = at.rank() - 1; axis >= 0; --axis) number = number * x_.dim(axis + 2) + at[axis];
    return number;
  }

  double flushed(double value) const { return std::fabs(value) < flush_below_ ? 0 : value; }

  Tensor x_;
  Windows windows_;
  bool is_column_major_;
  double flush_below_ = arithmetic.flush_below;
};

Operator pooling(Name name, DTypeSet dtypes, Name flag) {
  Operator op{
      .name = name,
      .inputs = {{"x", dtypes}},
      .attributes = window_attributes(),
      .draw = [flag](Choices& choose, Draft& draft) { draw(choose, draft, flag); },
      .infer = [flag](const Case& c) { return infer(c, flag); },
      .steps_per_output =
          [](const Case& c) { return Shape::of(c.list_attr("kernel_shape")).elements(); },
  };
  op.attributes[0].required = true;
  op.attributes.insert(op.attributes.end(),
                       {integer_attribute("ceil_mode", 0), integer_attribute(flag, 0)});
  return op;
}

Operator average_pool() {
  Operator op = pooling("AveragePool", float_types, "count_include_pad");
  op.reference = average;
  return op;
}

Operator max_pool() {
  Operator op = pooling("MaxPool", float_types | DTypeSet{DType::i8, DType::u8}, "storage_order");
  op.outputs = {"y", "indices"};
  op.infer = [infer_values = op.infer](const Case& c) {
    Inferred inferred = infer_values(c);
    if (!inferred.outputs.empty())
      inferred.outputs.push_back({DType::i64, inferred.outputs[0].shape});
    return inferred;
  };
  op.reference = [](const Case& c, OutputTypes out) {
    Maxima maxima(c);
    Expected expected = maxima.expected(out);
    if (maxima.has_several_answers()) expected.also_allowed = std::move(maxima);
    return expected;
  };
  op.rounds = false;
  return op;
}

const bool registered = register_operators({average_pool(), max_pool()});

}  // namespace
}  // namespace shapefuzz
