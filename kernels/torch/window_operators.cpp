// Registers PyTorch's convolutions and pools as targets. PyTorch pads both ends of an axis equally,
// and has no auto_pad.

#include <algorithm>
#include <utility>

#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

struct Windows {
  DimList kernel, strides, dilations, before, after;

  int axes() const { return static_cast<int>(kernel.size()); }
  int64_t span(int axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }

  void share_padding(const Program& p, int axis, int64_t total) {
    before[axis] = p.is("auto_pad", "SAME_UPPER") ? total / 2 : total - total / 2;
    after[axis] = total - before[axis];
  }

  // Returns the smaller of each axis's two pads, which PyTorch can apply itself.
  DimList common() const {
    DimList amounts(axes());
    std::ranges::transform(before, after, amounts.begin(), std::ranges::min);
    return amounts;
  }

  // Returns the remaining padding in F.pad's order. A sign of 1 adds it, and -1 crops it.
  DimList excess(int sign) const {
    const DimList both = common();
    DimList amounts;
    for (int axis = axes() - 1; axis >= 0; --axis)
      amounts.insert(amounts.end(),
                     {sign * (before[axis] - both[axis]), sign * (after[axis] - both[axis])});
    return amounts;
  }
};

// Returns the attribute, or `size` copies of `usual` if it is absent. A list that is too long is
// passed on for PyTorch to refuse.
DimList list_or(const Program& p, const char* name, std::size_t size, int64_t usual) {
  const DimList list = p.call.has(name) ? p.list(name) : DimList(size, usual);
  p.decline_if(list.size() < size, "PyTorch fills a short list");
  return list;
}

bool pads_to_same_size(const Program& p) {
  return p.is("auto_pad", "SAME_UPPER") || p.is("auto_pad", "SAME_LOWER");
}

Windows read_windows(const Program& p, const DimList& kernel) {
  const std::size_t axes = kernel.size();
  p.decline_if(axes < 1 || axes > 3, "PyTorch slides along one, two or three axes");
  const DimList pads = list_or(p, "pads", 2 * axes, 0);
  p.decline_if(pads.size() != 2 * axes, "PyTorch takes one pad for each axis");
  return {kernel,
          list_or(p, "strides", axes, 1),
          list_or(p, "dilations", axes, 1),
          {pads.begin(), pads.begin() + axes},
          {pads.begin() + axes, pads.end()}};
}

Windows slide_windows(const Program& p, const DimList& kernel) {
  Windows windows = read_windows(p, kernel);
  for (int axis = 0; axis < windows.axes() && pads_to_same_size(p); ++axis) {
    const int64_t length = p.dim(0, 2 + axis);
    const int64_t stride = std::max<int64_t>(windows.strides[axis], 1);
    const int64_t reach = ((length + stride - 1) / stride - 1) * stride + windows.span(axis);
    windows.share_padding(p, axis, std::max<int64_t>(reach - length, 0));
  }
  return windows;
}

DimList kernel_of_weights(Program& p) {
  const DimList weights = p.shape(1);
  const DimList kernel(weights.begin() + std::min<int64_t>(p.rank(1), 2), weights.end());
  p.decline_if(p.call.has("kernel_shape") && p.list("kernel_shape") != kernel,
               "PyTorch takes the kernel's shape from the weights");
  // This limit is from check_shape_forward, in Convolution.cpp.
  p.may_refuse_if(p.dim(1, 0) == 0, "PyTorch needs a weight for each group");
  return kernel;
}

void convolve(Program& p) {
  const Windows windows = slide_windows(p, kernel_of_weights(p));
  const Value x = windows.before == windows.after
                      ? p.in(0)
                      : p.aten("constant_pad_nd", {p.in(0), windows.excess(1)});
  p.answer({p.aten("convolution",
                   {x, p.in(1), p.in_or_none(2), windows.strides, windows.common(),
                    windows.dilations, false, DimList(windows.axes(), 0), p.call.attr("group")})});
}

void convolve_transposed(Program& p) {
  Windows windows = read_windows(p, kernel_of_weights(p));
  // This limit is from slow_conv_transpose2d_shape_check, and its 3-D counterpart.
  p.may_refuse_if(p.is_empty(1), "a transposed convolution needs weights");
  DimList extra = list_or(p, "output_padding", windows.axes(), 0);
  const bool has_size = p.call.has("output_shape");
  const DimList sizes = list_or(p, "output_shape", windows.axes(), 0);
  p.decline_if(!p.has_valid_shapes() && (has_size || pads_to_same_size(p)),
               "PyTorch is given padding, and not the output's shape");
  for (int axis = 0; axis < windows.axes() && (has_size || pads_to_same_size(p)); ++axis) {
    const int64_t length = p.dim(0, 2 + axis);
    const int64_t stride = windows.strides[axis];
    const int64_t total = (length - 1) * stride + windows.span(axis) + extra[axis] -
                          (has_size ? sizes[axis] : length * stride);
    windows.share_padding(p, axis, std::max<int64_t>(total, 0));
    extra[axis] -= std::min<int64_t>(total, 0);
  }
  const Value y =
      p.aten("convolution", {p.in(0), p.in(1), p.in_or_none(2), windows.strides, windows.common(),
                             windows.dilations, true, extra, p.call.attr("group")});
  p.answer(
      {windows.before == windows.after ? y : p.aten("constant_pad_nd", {y, windows.excess(-1)})});
}

// The limits are those of pool2d_shape_check and pool3d_shape_check, in Pool.h.
Windows pooling_windows(Program& p) {
  const Windows windows = slide_windows(p, p.list("kernel_shape"));
  p.decline_if(p.rank() == windows.axes() + 1, "PyTorch pools without a batch, too");
  p.decline_if(windows.before != windows.after, "PyTorch pads both ends alike");
  for (int axis = 0; axis < windows.axes(); ++axis)
    p.may_refuse_if(windows.before[axis] > windows.kernel[axis] / 2,
                    "PyTorch pads by at most half of the kernel");
  p.may_refuse_if(p.dim(0, 1) == 0, "only the batch of a pooling may be empty");
  return windows;
}

std::string with_axes(const char* name, const Windows& windows) {
  return name + std::to_string(windows.axes()) + "d";
}

void average_pool(Program& p) {
  const Windows windows = pooling_windows(p);
  p.finish(with_axes("avg_pool", windows),
           {p.in(0), windows.kernel, windows.strides, windows.before, p.flag("ceil_mode"),
            p.flag("count_include_pad")});
}

Value pool_maxima(Program& p, const char* suffix) {
  const Windows windows = pooling_windows(p);
  return p.aten(with_axes("max_pool", windows) + suffix,
                {p.in(0), windows.kernel, windows.strides, windows.before, windows.dilations,
                 p.flag("ceil_mode")});
}

void max_pool(Program& p) { p.answer({pool_maxima(p, "")}); }

// PyTorch numbers the elements of each channel from 0, and ONNX those of the whole tensor.
void max_pool_with_indices(Program& p) {
  const Value maxima = pool_maxima(p, "_with_indices");
  DimList each_channel = p.shape();
  int64_t places = 1;
  for (int64_t axis = 2; axis < p.rank(); ++axis) places *= std::exchange(each_channel[axis], 1);
  const Value channels = p.aten("arange", {p.dim(0, 0) * p.dim(0, 1)}, {{"device", SameDevice()}});
  p.answer(
      {maxima[0], p.aten("add.Tensor", {maxima[1], p.aten("reshape", {channels, each_channel})},
                         {{"alpha", places}})});
}

// Average pooling has no dilations, and indices are always row-major.
[[maybe_unused]] const bool has_window_operators = register_rows({
    // clang-format off
    {"AveragePool(x: float[...], kernel_shape=*, strides=*, pads=*, auto_pad=*, ceil_mode=*, count_include_pad=*) -> y", average_pool, takes_out | channels_last},
    {"Conv(*)", convolve, channels_last | onednn},
    {"ConvTranspose(*)", convolve_transposed, channels_last | onednn},
    {"MaxPool(x: float|i8|u8[...], kernel_shape=*, strides=*, pads=*, dilations=*, auto_pad=*, ceil_mode=*) -> y", max_pool, channels_last},
    {"MaxPool(x: float|i8|u8[...], kernel_shape=*, strides=*, pads=*, dilations=*, auto_pad=*, ceil_mode=*) -> y, indices", max_pool_with_indices, channels_last, "indices"},
    {"AveragePool(x: float[...], kernel_shape=*, strides=*, pads=*, ceil_mode=*, count_include_pad=*) -> y backward(dy) -> dx", average_pool, channels_last},
    {"Conv(x: float[...], w: float[...], bias: float[...], strides=*, pads=*, dilations=*, group=*) -> y backward(dy) -> dx, dw, dbias", convolve, channels_last | onednn},
    {"MaxPool(x: float[...], kernel_shape=*, strides=*, pads=*, dilations=*, ceil_mode=*) -> y backward(dy) -> dx", max_pool, channels_last},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch
