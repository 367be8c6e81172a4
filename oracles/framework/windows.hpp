// The windows that convolutions and poolings slide over the axes after the batch and the channel.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// The windows along one axis. A tap is one element of the kernel.
// Tap t of window w lies at `w * stride - before + t * dilation`.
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
  // The taps of a window that lie in [low, high).
  IntegerRange taps_within(int64_t window, int64_t low, int64_t high) const;
};

struct Windows {
  Validity validity;
  // Empty if the attributes make no sense.
  Buffer<Slide> axes;

  Shape counts() const;
};

// Defines auto_pad, dilations, kernel_shape, pads and strides.
std::vector<AttributeDefinition> window_attributes();

// Reads those, and leaves the windows uncounted and automatic padding at 0.
Windows read_windows(const Case& c, std::span<const int64_t> kernel);
// Reads them, works out automatic padding, and counts the windows.
Windows slide_windows(const Case& c, std::span<const int64_t> kernel, bool ceil_mode = false);

inline bool pads_to_same_size(const Case& c) {
  return c.text_attr("auto_pad") == "SAME_UPPER" || c.text_attr("auto_pad") == "SAME_LOWER";
}

// A tap that meets the input: its positions in the kernel and in one channel, both row-major.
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

enum class Padding : std::uint8_t { any, within_the_kernel };

struct DrawnWindows {
  Shape lengths;
  Shape kernel;
  Shape strides;
};

// Sets all of the attributes but kernel_shape. There are `other_dims` still to draw.
DrawnWindows draw_windows(Choices& choose, Draft& draft, Padding padding, int other_dims);

inline Buffer<int64_t> list_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

}  // namespace shapefuzz
