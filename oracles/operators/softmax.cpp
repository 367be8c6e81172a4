// ONNX Softmax and LogSoftmax: exp(x) / sum(exp(x)) along `axis`, and the logarithm of that. Both
// subtract the maximum first, as any kernel must to avoid overflow. numbers/exponentials.hpp bounds
// each step, and calls the maximum the "peak", exp(x - peak) a "power", and a quotient a "share".

#include "oracles/operators/softmax.hpp"

#include "oracles/fast/softmax.hpp"
#include "oracles/numbers/exponentials.hpp"

namespace shapefuzz {
namespace {

template <class T>
Buffer<T> powers_of(std::span<const T> x, const Peak& peak) {
  Buffer<T> powers(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) powers[i] = exp_minus_peak(x[i], peak);
  return powers;
}

template <class T>
T log_of_sum(std::span<const T> x, const Peak& peak) {
  return stored(log(sum_of_powers(powers_of(x, peak), peak)));
}

}  // namespace

template <class T>
Buffer<T> softmax(std::span<const T> x) {
  const Peak peak = peak_of(x);
  Buffer<T> y = powers_of(x, peak);
  const T sum = sum_of_powers(y, peak);
  for (T& share : y) share = stored(share / sum);
  bound_as_shares(y, x, peak, sum);
  return y;
}

template <class T>
Buffer<T> log_softmax(std::span<const T> x) {
  const Peak peak = peak_of(x);
  const T log_sum = log_of_sum(x, peak);
  Buffer<T> y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    y[i] = undecided_if(is_below_infinity(x[i], peak), log_of_share(x[i], peak, log_sum));
  return y;
}

template <class T>
T log_sum_exp(std::span<const T> x) {
  const Peak peak = peak_of(x);
  return plus_peak(log_of_sum(x, peak), peak, x.size());
}

template Buffer<Real> softmax(std::span<const Real>);
template Buffer<Real> log_softmax(std::span<const Real>);
template Real log_sum_exp(std::span<const Real>);

namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  draft.attr("axis", choose.chance(50) ? choose.axis(shape.rank()) : -1);
  draft.input(shape);
}

Inferred infer(const Case& c) {
  if (!normalize_axis(c.attr("axis"), c.input(0).rank()))
    return invalid("the axis is out of range");
  return c.input(0);
}

Domain domain(const Case& c, int /*input*/) {
  return {.decidable = RealRange{-3e4, 3e4},
          .terms = c.input(0).dim(axis_of(c)),
          .is_scores = true,
          .line_axis = axis_of(c)};
}

template <class T>
auto function_of(SoftmaxKind kind) {
  return kind == SoftmaxKind::shares ? softmax<T> : log_softmax<T>;
}

bool define(Name name, SoftmaxKind kind) {
  return register_operator({
      .name = name,
      .inputs = {{"x", float_types}},
      .attributes = {axis_attribute("axis", -1)},
      .draw = draw,
      .infer = infer,
      .domain = domain,
      .formula = on_floats([kind]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
        return linewise(function_of<T>(kind), in[0], axis_of(c));
      }),
      .fast_path =
          [kind](const Case& c, OutputTypes) {
            return fast_softmax(c.input(0), axis_of(c), kind, function_of<Real>(kind));
          },
  });
}

const bool registered =
    define("Softmax", SoftmaxKind::shares) && define("LogSoftmax", SoftmaxKind::logarithms);

}  // namespace
}  // namespace shapefuzz
