// Works out the windows that convolutions and poolings slide over the spatial axes, which are those
// after the batch and the channel. In this file "kernel" means the filter, as in ONNX's
// `kernel_shape`, and a "tap" is one position in the filter.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Describes the windows along one axis of `length` elements, padded by `before` and `after`. Tap t
// of window w lies at `w * stride - before + t * dilation`. With 3 taps and `before` of 1, window 0
// covers positions -1, 0 and 1.
struct Slide {
  int64_t length;
  int64_t taps;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;
  int64_t after = 0;
  int64_t windows = 0;

  int64_t span() const { return (taps - 1) * dilation + 1; }
  int64_t start(int64_t window) const { return window * stride - before; }
  // Returns the taps of a window that lie at positions in [low, high).
  IntegerRange taps_within(int64_t window, int64_t low, int64_t high) const;
};

struct Windows {
  Validity validity;
  // Empty if the attributes make no sense.
  Buffer<Slide> axes;

  // Returns the number of windows along each axis.
  Shape counts() const;
};

// Defines auto_pad, dilations, kernel_shape, pads and strides.
std::vector<AttributeDefinition> window_attributes();

// Reads the window attributes of a case. It does not count the windows, and leaves automatic
// padding at 0.
Windows read_windows(const Case& c, std::span<const int64_t> kernel);
// Reads the window attributes, works out automatic padding, and counts the windows. With
// `ceil_mode` the count is rounded up, so the last window may reach past the padding.
Windows slide_windows(const Case& c, std::span<const int64_t> kernel, bool ceil_mode = false);

inline bool pads_to_same_size(const Case& c) {
  return c.text_attr("auto_pad") == "SAME_UPPER" || c.text_attr("auto_pad") == "SAME_LOWER";
}

// A tap that falls on the input and not on padding. It has its row-major position in the kernel,
// and that of the element that it reads within one channel.
struct Tap {
  int64_t in_kernel;
  int64_t in_channel;
};

// Replaces `taps` with those of one window, in row-major order.
void find_taps(const Windows& windows, const Index& window, Buffer<Tap>& taps);

// Calls `visit(row-major position, index, taps)` for each window.
template <class Visit>
void for_each_window(const Windows& windows, const Visit& visit) {
  Buffer<Tap> taps;
  int64_t position = 0;
  for_each_index(windows.counts(), [&](const Index& window) {
    find_taps(windows, window, taps);
    visit(position++, window, std::span<const Tap>(taps));
  });
}

// Says how much padding may be drawn. `within_the_kernel` keeps each pad below the number of taps.
enum class Padding : std::uint8_t { any, within_the_kernel };

struct DrawnWindows {
  Shape lengths;
  Shape kernel;
  Shape strides;
};

// Draws windows over 1 to 3 spatial axes, and sets their attributes except kernel_shape.
// `other_dims` is how many more dims the caller will draw, such as the batch and the channels.
DrawnWindows draw_windows(Choices& choose, Draft& draft, Padding padding, int other_dims);

inline Buffer<int64_t> list_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

}  // namespace shapefuzz
