// ONNX Conv and ConvTranspose, over any number of spatial axes.
//
// Conv sums x times w over a window and over the input channels of a group. ConvTranspose is its
// adjoint: each element of x adds a scaled copy of w to a window of y.

#include "oracles/fast/matrix_product.hpp"
#include "oracles/framework/windows.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum class Kind : std::uint8_t { forward, transposed };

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

void draw(Choices& choose, Draft& draft, Kind kind) {
  const bool is_forward = kind == Kind::forward;
  const DrawnWindows drawn =
      draw_windows(choose, draft, is_forward ? Padding::any : Padding::within_the_kernel, 4);
  const int64_t groups = choose.chance(30) ? choose.dim({.min = 1}) : 1;
  const int64_t inputs = groups > 1 && choose.chance(40) ? 1 : choose.dim();
  const int64_t outputs = choose.dim();
  draft.attr("group",
             draft.may_be_invalid && choose.chance(15) ? choose.integer(0, groups + 1) : groups);
  if (choose.chance(40)) draft.attr("kernel_shape", list_of(drawn.kernel));
  if (!is_forward) draw_output_size(choose, draft, drawn);
  draft.input(Shape{choose.dim({.max = 100}), groups * inputs} + drawn.lengths);
  draft.input((is_forward ? Shape{groups * outputs, inputs} : Shape{groups * inputs, outputs}) +
              drawn.kernel);
  if (choose.chance(50)) draft.input({groups * outputs});
}

Shape kernel_of(const Case& c) { return c.input(1).shape.from(2); }

// Gives each slide the length of y, and one window for each element of x.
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

Windows windows_of(const Case& c, Kind kind) {
  if (kind == Kind::forward) return slide_windows(c, kernel_of(c));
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

Inferred infer(const Case& c, Kind kind) {
  const Tensor& x = c.input(0);
  const Tensor& w = c.input(1);
  const int64_t groups = c.attr("group");
  if (x.rank() < 3 || w.rank() != x.rank())
    return invalid("x and w do not have one rank of 3 or more");
  if (groups < 1 || w.dim(0) % groups != 0) return invalid("group does not divide the channels");
  const int64_t in_all_groups = Shape{w.dim(1), groups}.elements();
  const auto [inputs, outputs] = kind == Kind::forward ? std::pair(in_all_groups, w.dim(0))
                                                       : std::pair(w.dim(0), in_all_groups);
  if (x.dim(1) != inputs) return invalid("x and w differ in their channels");
  if (c.has_input(2) && c.input(2).shape != Shape{outputs})
    return invalid("there is not one bias for each output channel");
  if (c.has_attr("kernel_shape") && !std::ranges::equal(c.list_attr("kernel_shape"), kernel_of(c)))
    return invalid("kernel_shape is not the shape of w");
  if (kernel_of(c).elements() == 0) return out_of_contract("the kernel is empty");

  const Windows windows = windows_of(c, kind);
  if (windows.axes.empty()) return windows.validity;
  TensorType y{x.dtype, {x.dim(0), outputs}};
  for (const Slide& slide : windows.axes)
    y.shape.push_back(kind == Kind::forward ? slide.windows : slide.length);
  return {y, windows.validity};
}

// Sums of products, each with the number of its terms.
struct Sums {
  Buffer<Real> totals;
  Buffer<int64_t> counts;
};

struct Channels {
  int64_t groups, inputs, outputs;  // The last two are of one group.

  Channels(const Case& c, const TensorType& y)
      : groups(c.attr("group")), inputs(c.input(0).dim(1) / groups), outputs(y.shape[1] / groups) {}
  // Which of w's kernels joins an output channel to an input channel of its group.
  int64_t kernel(Kind kind, int64_t output, int64_t input) const {
    return kind == Kind::forward ? output * inputs + input
                                 : (output / outputs * inputs + input) * outputs + output % outputs;
  }
};

Sums sum_tap_by_tap(const Case& c, Kind kind, const TensorType& y) {
  const Values<Real> x(c.input(0));
  const Values<Real> w(c.input(1));
  const Windows windows = windows_of(c, kind);
  const Channels channels(c, y);
  const int64_t x_places = x.shape().from(2).elements();
  const int64_t y_places = y.shape.from(2).elements();
  const int64_t kernel_size = kernel_of(c).elements();
  const bool is_forward = kind == Kind::forward;

  Sums sums{Buffer<Real>(y.shape.elements()), Buffer<int64_t>(y_places, 0)};
  Buffer<Tap> taps;
  int64_t window = 0;
  for_each_index(windows.counts(), [&](const Index& at) {
    find_taps(windows, at, taps);
    for (const Tap& tap : taps) ++sums.counts[is_forward ? window : tap.in_channel];
    for (int64_t plane = 0; plane < y.shape[0] * y.shape[1]; ++plane) {
      const int64_t output = plane % y.shape[1];
      const int64_t first_input = plane / channels.outputs * channels.inputs;
      for (int64_t input = 0; input < channels.inputs; ++input) {
        const int64_t kernel = channels.kernel(kind, output, input) * kernel_size;
        for (const Tap& tap : taps) {
          const auto [from, to] =
              is_forward ? std::pair(tap.in_channel, window) : std::pair(window, tap.in_channel);
          sums.totals[plane * y_places + to] +=
              product_term(x[(first_input + input) * x_places + from], w[kernel + tap.in_kernel]);
        }
      }
    }
    ++window;
  });
  return sums;
}

// Conv as a matrix product, whose rows are windows of x. A tap that misses x is 0.
Sums sum_as_matrices(const Case& c, const TensorType& y) {
  const Values<Real> x(c.input(0));
  const Windows windows = windows_of(c, Kind::forward);
  const Channels channels(c, y);
  const int64_t x_places = x.shape().from(2).elements();
  const int64_t y_places = y.shape.from(2).elements();
  const int64_t kernel_size = kernel_of(c).elements();
  const int64_t depth = channels.inputs * kernel_size;
  // Enough to pay for laying out the weights, in memory that does not grow with x.
  constexpr int64_t windows_at_once = 64;

  Sums sums{Buffer<Real>(y.shape.elements()), Buffer<int64_t>(y_places, 0)};
  std::array<Buffer<Tap>, windows_at_once> taps;
  Buffer<Real> rows;
  for (int64_t first = 0; first < y_places; first += windows_at_once) {
    const int64_t count = std::min(windows_at_once, y_places - first);
    for (int64_t row = 0; row < count; ++row) {
      find_taps(windows, index_at(first + row, windows.counts()), taps[row]);
      sums.counts[first + row] = std::ssize(taps[row]);
    }
    for (int64_t group = 0; group < y.shape[0] * channels.groups; ++group) {
      rows.assign(count * depth, Real());
      for (int64_t row = 0; row < count; ++row) {
        for (int64_t input = 0; input < channels.inputs; ++input) {
          for (const Tap& tap : taps[row]) {
            rows[row * depth + input * kernel_size + tap.in_kernel] =
                x[(group * channels.inputs + input) * x_places + tap.in_channel];
          }
        }
      }
      const int64_t first_weight = group % channels.groups * channels.outputs * depth;
      multiply(Matrix<Real>{rows.data(), count, depth},
               InputMatrix{c.input(1), first_weight, depth, channels.outputs, 1, depth},
               [&](int64_t row, int64_t output, const Real& sum) {
                 sums.totals[(group * channels.outputs + output) * y_places + first + row] = sum;
               });
    }
  }
  return sums;
}

Sums sum_products(const Case& c, Kind kind, const TensorType& y) {
  // With fewer output channels in a group, gathering the windows costs more than it saves.
  constexpr int64_t min_outputs = 4;
  return kind == Kind::forward && Channels(c, y).outputs >= min_outputs
             ? sum_as_matrices(c, y)
             : sum_tap_by_tap(c, kind, y);
}

int64_t terms_per_output(const Case& c) {
  return c.input(0).dim(1) / c.attr("group") * kernel_of(c).elements();
}

// For each output channel.
Buffer<std::uint8_t> has_finite_weights(const Case& c, Kind kind, const TensorType& y) {
  Buffer<std::uint8_t> is_finite(y.shape[1], 1);
  if (c.input(1).is_finite()) return is_finite;
  const Channels channels(c, y);
  const int64_t size = kernel_of(c).elements();
  for_each_index({y.shape[1], channels.inputs, size}, [&](const Index& at) {
    if (!std::isfinite(c.input(1).real(channels.kernel(kind, at[0], at[1]) * size + at[2])))
      is_finite[at[0]] = 0;
  });
  return is_finite;
}

Expected reference(const Case& c, Kind kind, const TensorType& y) {
  if (y.shape.elements() == 0) return Tensor::unset(y.dtype, y.shape);
  const Sums sums = sum_products(c, kind, y);
  const Buffer<std::uint8_t> is_finite = has_finite_weights(c, kind, y);
  const std::optional<Values<Real>> bias =
      c.has_input(2) ? std::optional(Values<Real>(c.input(2))) : std::nullopt;
  const auto places = static_cast<int64_t>(sums.counts.size());
  const int64_t kernel_size = kernel_of(c).elements();
  return tabulate_flat(y, [&](int64_t at) {
    const int64_t output = at / places % y.shape[1];
    // A tap that misses x may be skipped, or multiplied by zero.
    if (is_finite[output] == 0 && sums.counts[at % places] < kernel_size) return Real::undecided();
    return bias ? sum_with_bias(sums.totals[at], (*bias)[output]) : sums.totals[at];
  });
}

Operator convolution(Name name, Kind kind) {
  Operator op{
      .name = name,
      .inputs = {{"x", float_types},
                 {"w", float_types},
                 {.name = "bias", .dtypes = float_types, .optional = true}},
      .attributes = window_attributes(),
      .draw = [kind](Choices& choose, Draft& draft) { draw(choose, draft, kind); },
      .infer = [kind](const Case& c) { return infer(c, kind); },
      .domain = [](const Case& c,
                   int) { return domain_of_products(c.input(0).dtype, terms_per_output(c)); },
      .reference = [kind](const Case& c, OutputTypes out) { return reference(c, kind, out[0]); },
      .steps_per_output = terms_per_output,
  };
  op.attributes.push_back(integer_attribute("group", 1));
  if (kind == Kind::transposed)
    op.attributes.insert(op.attributes.end(),
                         {list_attribute("output_padding"), list_attribute("output_shape")});
  return op;
}

const bool registered = register_operators(
    {convolution("Conv", Kind::forward), convolution("ConvTranspose", Kind::transposed)});

}  // namespace
}  // namespace shapefuzz
