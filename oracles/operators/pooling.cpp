// Draws and checks the windows of MaxPool and AveragePool.

#include "oracles/operators/pooling.hpp"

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
  const Windows windows = pooling_windows(c);
  if (windows.axes.empty()) return windows.validity;
  Validity validity = windows.validity & check_flags(c, {"ceil_mode", flag});
  for (const Slide& slide : windows.axes) validity = validity & check_slide(c, slide);
  return {TensorType{c.input(0).dtype, c.input(0).shape.slice(0, 2) + windows.counts()}, validity};
}

}  // namespace

bool counts_padding(const Case& c) {
  return c.has_attr("count_include_pad") && c.attr("count_include_pad") != 0;
}

Windows pooling_windows(const Case& c) {
  return slide_windows(c, c.list_attr("kernel_shape"), c.attr("ceil_mode") != 0);
}

Operator pooling_operator(Name name, DTypeSet dtypes, Name flag) {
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

}  // namespace shapefuzz
