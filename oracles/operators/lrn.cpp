// ONNX LRN: x / (bias + alpha / size * squares)^beta, where `squares` adds up x^2 over a window of
// `size` channels around the element's own.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.attr("size",
             draft.may_be_invalid && choose.chance(20) ? 0 : choose.one_of({3, 5, 1, 2, 4}));
  draft.attr("alpha", double{choose.one_of({1e-4F, 0.1F, 1.0F})});
  draft.attr("beta", choose.one_of({0.75, 0.5, 1.0}));
  draft.attr("bias", choose.one_of({1.0, 2.0}));
  draft.input(choose.shape({.min_rank = 3, .max_rank = 5}));
}

Inferred infer(const Case& c) {
  if (c.input(0).rank() < 3) return invalid("the rank is below 3");
  if (c.attr("size") < 1) return invalid("size is not positive");
  return c.input(0);
}

template <class T>
Buffer<T> normalized(const Case& c, const Buffer<T>& x) {
  const int64_t size = c.attr("size");
  const int64_t channels = std::ssize(x);
  const T factor = T(c.real_attr("alpha")) / static_cast<double>(size);
  // A kernel may slide the window, adding one square and subtracting another. Its sum then keeps
  // the rounding errors of all the channels.
  const T all = sum_of_squares<T>(x);
  const T sliding = undecided_if(!std::isfinite(all.value()), T::within(0, 2 * all.bound()));
  Buffer<T> y(channels);
  for (int64_t channel = 0; channel < channels; ++channel) {
    const int64_t first = std::max<int64_t>(channel - (size - 1) / 2, 0);
    const int64_t end = channel + 1 + std::min(size / 2, channels - 1 - channel);
    const T squares = sum_of_squares(std::span(x).subspan(first, end - first)) + sliding;
    const T base = stored(c.real_attr("bias") + factor * squares);
    y[channel] = x[channel] / stored(pow(base, T::input(c.real_attr("beta"))));
  }
  return y;
}

const bool registered = register_operator({
    .name = "LRN",
    .inputs = {{"x", float_types}},
    .attributes = {required({"size"}), real_attribute("alpha", 1e-4F),
                   real_attribute("beta", 0.75F), real_attribute("bias", 1)},
    .draw = draw,
    .infer = infer,
    .domain = [](const Case&, int) { return Domain{.decidable = RealRange{-100, 100}}; },
    .formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
      return linewise([&](const Buffer<T>& line) { return normalized(c, line); }, in[0], 1);
    }),
    .steps_per_output = [](const Case& c) { return std::min(c.attr("size"), c.input(0).dim(1)); },
});

}  // namespace
}  // namespace shapefuzz
