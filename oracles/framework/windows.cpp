// Reads, checks and draws the attributes of sliding windows, and finds the elements under a window.

#include "oracles/framework/windows.hpp"

#include "oracles/framework/shape_rules.hpp"

namespace shapefuzz {
namespace {

// These round a / b down and up. `b` must be positive.
int64_t divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
int64_t divide_up(int64_t a, int64_t b) { return -divide_down(-a, b); }

Buffer<int64_t> list_or(const Case& c, std::string_view name, std::size_t size, int64_t usual) {
  return c.has_attr(name) ? c.list_attr(name) : Buffer<int64_t>(size, usual);
}

Validity check_list_of(std::span<const int64_t> list, std::size_t size, int64_t least) {
  if (list.size() != size) return invalid("a list does not have an entry for each spatial axis");
  for (const int64_t item : list) {
    if (item < least)
      return invalid("a pad is negative, or a size, stride or dilation is not positive");
    if (item > INT32_MAX) return out_of_contract("a window's measure does not fit 32 bits");
  }
  return {};
}

void pad_to_same_size(Slide& slide, bool is_upper) {
  slide.windows = divide_up(slide.length, slide.stride);
  const int64_t total =
      std::max<int64_t>((slide.windows - 1) * slide.stride + slide.span() - slide.length, 0);
  slide.before = is_upper ? total / 2 : total - total / 2;
  slide.after = total - slide.before;
}

void count_windows(Slide& slide, bool ceil_mode) {
  const int64_t room = slide.before + slide.length + slide.after - slide.span();
  slide.windows = (ceil_mode ? divide_up : divide_down)(room, slide.stride) + 1;
  if (ceil_mode && slide.windows > 0 && slide.start(slide.windows - 1) >= slide.length)
    --slide.windows;
}

Slide draw_slide(Choices& choose, Padding padding, bool has_pads, bool is_dilated) {
  Slide slide{.length = choose.dim({.min = 1})};
  slide.taps = choose.chance(10) ? choose.dim({.min = 1}) : choose.one_of({1, 3, 2, 3, 5});
  slide.stride = choose.one_of({1, 1, 1, 2, 2, 3, 6});
  if (is_dilated)
    slide.dilation = slide.taps == 1 && choose.chance(10) ? INT32_MAX : choose.integer(1, 3);
  const bool is_wide = padding == Padding::any && choose.chance(15);
  const int64_t most = is_wide ? slide.span() + 64 * int64_t{choose.chance(10)} : slide.taps - 1;
  if (has_pads) {
    slide.before = choose.chance(40) ? slide.taps / 2 : choose.integer(0, most);
    slide.after = choose.chance(60) ? slide.before : choose.integer(0, most);
  }
  slide.length = std::max(slide.length, slide.span() - slide.before - slide.after);
  // On a shorter axis, the padding could remove all of ConvTranspose's output.
  if (padding == Padding::within_the_kernel && !choose.chance(20))
    slide.length = std::max(slide.length, slide.before + slide.after + 2 - slide.span());
  // On an axis shorter than the dilation, a window's taps could all miss the input.
  if (padding == Padding::within_the_kernel && slide.taps > 1 && !choose.chance(10))
    slide.length = std::max(slide.length, slide.dilation);
  return slide;
}

}  // namespace

IntegerRange Slide::taps_within(int64_t window, int64_t low, int64_t high) const {
  return IntegerRange{0, taps - 1} & IntegerRange{divide_up(low - start(window), dilation),
                                                  divide_down(high - 1 - start(window), dilation)};
}

Shape Windows::counts() const {
  Shape counts;
  for (const Slide& slide : axes) counts.push_back(slide.windows);
  return counts;
}

std::vector<AttributeDefinition> window_attributes() {
  return {list_attribute("kernel_shape"), list_attribute("strides"), list_attribute("pads"),
          list_attribute("dilations"),
          word_attribute("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"})};
}

Windows read_windows(const Case& c, std::span<const int64_t> kernel) {
  if (c.input(0).rank() < 3) return {invalid("the rank is below 3")};
  const std::size_t count = c.input(0).rank() - 2;
  const Buffer<int64_t> strides = list_or(c, "strides", count, 1);
  const Buffer<int64_t> dilations = list_or(c, "dilations", count, 1);
  const Buffer<int64_t> pads = list_or(c, "pads", 2 * count, 0);
  Windows windows{check_list_of(kernel, count, 1) & check_list_of(strides, count, 1) &
                  check_list_of(dilations, count, 1) & check_list_of(pads, 2 * count, 0)};
  if (c.has_attr("pads") && c.text_attr("auto_pad") != "NOTSET")
    windows.validity = windows.validity & out_of_contract("pads is given with auto_pad");
  for (std::size_t axis = 0; axis < count && windows.validity.is_defined(); ++axis) {
    windows.axes.push_back({c.input(0).dim(axis + 2), kernel[axis], strides[axis], dilations[axis],
                            pads[axis], pads[count + axis]});
  }
  return windows;
}

Windows slide_windows(const Case& c, std::span<const int64_t> kernel, bool ceil_mode) {
  Windows windows = read_windows(c, kernel);
  for (Slide& slide : windows.axes) {
    pads_to_same_size(c) ? pad_to_same_size(slide, c.text_attr("auto_pad") == "SAME_UPPER")
                         : count_windows(slide, ceil_mode);
    if (slide.windows < 0) return {invalid("the kernel is larger than the padded input")};
    if (slide.windows == 0 || slide.length == 0)
      windows.validity = out_of_contract("an axis is empty, or too short for one window");
  }
  return windows;
}

void find_taps(const Windows& windows, const Index& window, Buffer<Tap>& taps) {
  taps.assign(1, {0, 0});
  for (int axis = 0; axis < window.rank(); ++axis) {
    const Slide& slide = windows.axes[axis];
    const auto [first, last] = slide.taps_within(window[axis], 0, slide.length);
    const auto so_far = static_cast<int64_t>(taps.size());
    for (int64_t outer = 0; outer < so_far; ++outer) {
      for (int64_t tap = first; tap <= last; ++tap) {
        taps.push_back({taps[outer].in_kernel * slide.taps + tap,
                        taps[outer].in_channel * slide.length + slide.start(window[axis]) +
                            tap * slide.dilation});
      }
    }
    taps.erase(taps.begin(), taps.begin() + so_far);
  }
}

DrawnWindows draw_windows(Choices& choose, Draft& draft, Padding padding, int other_dims) {
  const int count = 1 + choose.weighted({35, 55, 10});
  choose.plan_dims(count + other_dims);
  const bool is_automatic = choose.chance(20);
  const bool has_pads = !is_automatic && choose.chance(65);
  const bool is_dilated = choose.chance(30);
  const bool is_strided = choose.chance(60);
  DrawnWindows drawn;
  Shape dilations, before, after;
  for (int axis = 0; axis < count; ++axis) {
    const Slide slide = draw_slide(choose, padding, has_pads, is_dilated);
    drawn.lengths.push_back(choose.chance(1) ? 0 : slide.length);
    drawn.kernel.push_back(slide.taps);
    drawn.strides.push_back(!is_strided ? 1
                            : is_automatic && !choose.chance(15)
                                ? std::min(slide.stride, slide.span())
                                : slide.stride);
    dilations.push_back(slide.dilation);
    before.push_back(slide.before);
    after.push_back(slide.after);
  }
  if (is_automatic)
    draft.attr("auto_pad", choose.one_of<Name>({"SAME_UPPER", "SAME_LOWER", "VALID"}));
  if (has_pads) draft.attr("pads", list_of(before + after));
  if (is_dilated) draft.attr("dilations", list_of(dilations));
  if (is_strided) draft.attr("strides", list_of(drawn.strides));
  return drawn;
}

}  // namespace shapefuzz
