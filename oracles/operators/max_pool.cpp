// ONNX MaxPool: the maximum of each window of each channel. The second output gives the position in
// x of each maximum. If a window has equal maxima, the position of any is right.

#include "oracles/operators/pooling.hpp"
#include "oracles/operators/ranking.hpp"

namespace shapefuzz {
namespace {

// Converts a row-major position in a channel of x to the order that `storage_order` asks for.
int64_t numbered(int64_t in_channel, const Shape& x, bool is_column_major) {
  if (!is_column_major) return in_channel;
  const Index at = index_at(in_channel, x.from(2));
  int64_t number = 0;
  for (int axis = at.rank() - 1; axis >= 0; --axis) number = number * x[axis + 2] + at[axis];
  return number;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  Values<T> y(out[0].shape);
  Values<T> indices(out[0].shape);
  const auto pool = [&](int64_t at, int64_t channel, const Index&, std::span<const Tap> taps) {
    Buffer<T> window;
    for (const Tap& tap : taps) window.push_back(in[0][channel + tap.in_channel]);
    T highest = window[0];
    for (std::size_t i = 1; i < window.size(); ++i) highest = max(highest, window[i]);
    const T place = first_places(window, 1)[0].index;
    const int64_t number = numbered(taps[static_cast<std::size_t>(place.value())].in_channel,
                                    in[0].shape(), c.attr("storage_order") != 0);
    y.set(at, highest);
    indices.set(
        at, undecided_if(place.is_undecided(), T::input(static_cast<double>(channel + number))));
  };
  for_each_pool(in[0].shape(), pooling_windows(c), pool);
  return outputs_of(std::move(y), std::move(indices));
});

// Finds the maxima of windows, bit for bit, and allows every index that holds one.
class Maxima {
 public:
  explicit Maxima(const Case& c)
      : x_(c.input(0)),
        windows_(pooling_windows(c)),
        is_column_major_(c.attr("storage_order") != 0) {}

  Expected expected(OutputTypes out) const {
    Tensor values = Tensor::unset(x_.dtype, out[0].shape);
    Tensor indices = Tensor::unset(DType::i64, out[1].shape);
    for_each_pool(x_.shape, windows_,
                  [&](int64_t at, int64_t channel, const Index&, std::span<const Tap> taps) {
                    const int64_t best = first_maximum(channel, taps);
                    values.copy_element(at, x_, channel + best);
                    indices.set_integer(at, channel + number_of(best));
                  });
    return Expected(std::move(values)) + std::move(indices);
  }

  bool has_several_answers() const {
    bool has_several = false;
    for_each_pool(x_.shape, windows_,
                  [&](int64_t, int64_t channel, const Index&, std::span<const Tap> taps) {
                    const double highest = x_.real(channel + first_maximum(channel, taps));
                    const auto ties = [&](const Tap& tap) {
                      return flushed(x_.real(channel + tap.in_channel)) == highest;
                    };
                    // NaN ties with nothing, and neither does a subnormal that may be flushed.
                    has_several = has_several || std::ranges::count_if(taps, ties) != 1;
                  });
    return has_several;
  }

  // Says which elements of a kernel's output are another right answer. ONNX does not say whether
  // NaN is a maximum, so a window that holds one may give anything.
  ElementFlags operator()(std::span<const Tensor> actual, int output) const {
    ElementFlags flags(actual[output].size(), 0);
    for_each_pool(x_.shape, windows_,
                  [&](int64_t at, int64_t channel, const Index&, std::span<const Tap> taps) {
                    const double highest = flushed(x_.real(channel + first_maximum(channel, taps)));
                    flags[at] =
                        std::isnan(highest) || std::ranges::any_of(taps, [&](const Tap& tap) {
                          const double value = x_.real(channel + tap.in_channel);
                          if (flushed(value) != highest) return false;
                          return output == 0
                                     ? actual[0].real(at) == value || actual[0].real(at) == highest
                                     : actual[1].integer(at) == channel + number_of(tap.in_channel);
                        });
                  });
    return flags;
  }

 private:
  // Returns the position, within the channel, of a window's first NaN, or else of its first
  // maximum.
  int64_t first_maximum(int64_t channel, std::span<const Tap> taps) const {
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

  int64_t number_of(int64_t in_channel) const {
    return numbered(in_channel, x_.shape, is_column_major_);
  }

  double flushed(double value) const { return std::fabs(value) < flush_below_ ? 0 : value; }

  Tensor x_;
  Windows windows_;
  bool is_column_major_;
  double flush_below_ = arithmetic().flush_below;
};

Operator max_pool() {
  Operator op =
      pooling_operator("MaxPool", float_types | DTypeSet{DType::i8, DType::u8}, "storage_order");
  op.outputs = {"y", "indices"};
  op.infer = [infer_values = op.infer](const Case& c) {
    Inferred inferred = infer_values(c);
    if (!inferred.outputs.empty())
      inferred.outputs.push_back({DType::i64, inferred.outputs[0].shape});
    return inferred;
  };
  op.formula = formula;
  op.reference = [](const Case& c, OutputTypes out) {
    Maxima maxima(c);
    Expected expected = maxima.expected(out);
    if (maxima.has_several_answers()) expected.also_allowed = std::move(maxima);
    return expected;
  };
  op.computes_values = false;
  return op;
}

const bool registered = register_operator(max_pool());

}  // namespace
}  // namespace shapefuzz
