// Translates convolutions and pools into oneDNN's primitives. Each primitive checks the
// destination's dims against its own formula, and refuses any that differ.

#include "kernels/onednn/translations.hpp"

namespace kernels::onednn {
namespace {

struct Windows {
  DimList kernel;
  DimList strides;
  // The gaps between taps: one less than ONNX's dilations.
  DimList gaps;
  DimList before;
  DimList after;

  int count() const { return static_cast<int>(kernel.size()); }
  // Returns the distance along `axis` from the start of the first window to the end of the last.
  int64_t reach(int axis, int64_t windows) const {
    return (windows - 1) * strides[axis] + (kernel[axis] - 1) * (gaps[axis] + 1) + 1;
  }
};

int64_t item_or(Call& call, const char* list, int index, int64_t usual) {
  return call.attr_list(list).empty() ? usual : call.attr_list(list)[index];
}

int64_t input_length(Call& call, int axis) { return call.input(0)->shape[axis + 2]; }
int64_t output_length(Call& call, int axis) { return call.output(0).shape[axis + 2]; }

bool pads_to_same_size(Call& call) {
  return std::string_view(call.attr_text("auto_pad")).starts_with("SAME");
}

int64_t share_before(Call& call, int64_t padding) {
  const bool is_upper = call.attr_text("auto_pad") == "SAME_UPPER";
  return std::max<int64_t>(is_upper ? padding / 2 : padding - padding / 2, 0);
}

Windows stated_windows(Call& call, DimList kernel) {
  Windows windows{std::move(kernel)};
  for (int axis = 0; axis < windows.count(); ++axis) {
    windows.strides.push_back(item_or(call, "strides", axis, 1));
    windows.gaps.push_back(item_or(call, "dilations", axis, 1) - 1);
    windows.before.push_back(item_or(call, "pads", axis, 0));
    windows.after.push_back(item_or(call, "pads", windows.count() + axis, 0));
  }
  return windows;
}

// The padding, at both ends together, that the output's windows need.
int64_t needed_padding(Call& call, const Windows& windows, int axis) {
  return std::max<int64_t>(
      windows.reach(axis, output_length(call, axis)) - input_length(call, axis), 0);
}

Windows padded_windows(Call& call, DimList kernel) {
  Windows windows = stated_windows(call, std::move(kernel));
  for (int axis = 0; axis < windows.count() && pads_to_same_size(call); ++axis) {
    const int64_t padding = needed_padding(call, windows, axis);
    windows.before[axis] = share_before(call, padding);
    windows.after[axis] = padding - windows.before[axis];
  }
  return windows;
}

// oneDNN has no output_padding. The same effect comes from less padding at the end, which may be
// negative.
Windows transposed_windows(Call& call, DimList kernel) {
  Windows windows = stated_windows(call, std::move(kernel));
  for (int axis = 0; axis < windows.count(); ++axis) {
    const int64_t padding =
        windows.reach(axis, input_length(call, axis)) - output_length(call, axis);
    if (pads_to_same_size(call) || call.has("output_shape"))
      windows.before[axis] = share_before(call, padding + item_or(call, "output_padding", axis, 0));
    windows.after[axis] = padding - windows.before[axis];
    // src/common/deconvolution.cpp: "right padding and stride must sum up to a positive value".
    if (windows.after[axis] + windows.strides[axis] <= 0)
      call.unsupported("the output is padded by a whole stride");
  }
  return windows;
}

DimList kernel_of_weights(Call& call) {
  return {call.input(1)->shape.begin() + 2, call.input(1)->shape.end()};
}

// oneDNN gives the groups of weights a leading axis of their own.
View grouped_weights(Call& call) {
  View view = input_view(call, 1);
  if (call.attr("group") > 1) view.layout = view.layout.with_first_axis_split(call.attr("group"));
  return view;
}

template <class Primitive>
Plan convolve(Call& call, const char* primitive, const Algorithm& kind, const View& filters,
              const Windows& windows) {
  const Operand src = source(call, input_view(call, 0));
  const auto plan_with = [&](const auto&... any_bias) {
    return plan_of<Primitive>(call, primitive, propagation(call), kind, src, weights(call, filters),
                              any_bias..., destination(call, output_view(call), src),
                              windows.strides, windows.gaps, windows.before, windows.after);
  };
  return unless_without_weights(
      call, call.has("bias") ? plan_with(bias(input_view(call, 2))) : plan_with());
}

Plan pool(Call& call, const Algorithm& kind) {
  const shapefuzz::Ints kernel = call.attr_list("kernel_shape");
  Windows windows = padded_windows(call, {kernel.begin(), kernel.end()});
  // The library has no ceil_mode, so the last window's overhang becomes padding.
  for (int axis = 0; axis < windows.count() && call.attr("ceil_mode") != 0; ++axis) {
    const int64_t after =
        std::max<int64_t>(needed_padding(call, windows, axis) - windows.before[axis], 0);
    // The developer guide's "Pooling" divides by the whole kernel, where ONNX counts no overhang.
    if (after > windows.after[axis] && kind.value == algorithm::pooling_avg_include_padding)
      call.unsupported("an overhang would be counted as padding");
    windows.after[axis] = after;
  }
  const Operand src = source(call, input_view(call, 0));
  Plan plan = PLAN_OF(call, pooling_forward, propagation(call), kind, src,
                      destination(call, output_view(call), src), windows.strides, windows.kernel,
                      windows.gaps, windows.before, windows.after);
  if (kind.value == algorithm::pooling_max && is_training(call))
    plan.bind(opaque("workspace", SPELLED(DNNL_ARG_WORKSPACE)));
  return plan;
}

}  // namespace

// This avoids convolution_auto, which may choose Winograd's algorithm, whose error exceeds the
// oracle's bounds.
Plan convolution(Call& call) {
  return convolve<dnnl::convolution_forward>(
      call, "convolution_forward", SPELLED(algorithm::convolution_direct), grouped_weights(call),
      padded_windows(call, kernel_of_weights(call)));
}

Plan deconvolution(Call& call) {
  // ONNX has the input channels first, and the library the output channels.
  View filters = grouped_weights(call);
  const int channels = call.attr("group") > 1 ? 1 : 0;
  filters.layout = filters.layout.with_axes_swapped(channels, channels + 1);
  return convolve<dnnl::deconvolution_forward>(call, "deconvolution_forward",
                                               SPELLED(algorithm::deconvolution_direct), filters,
                                               transposed_windows(call, kernel_of_weights(call)));
}

Plan max_pooling(Call& call) { return pool(call, SPELLED(algorithm::pooling_max)); }

Plan average_pooling(Call& call) {
  return pool(call, call.attr("count_include_pad") != 0
                        ? SPELLED(algorithm::pooling_avg_include_padding)
                        : SPELLED(algorithm::pooling_avg_exclude_padding));
}

}  // namespace kernels::onednn
