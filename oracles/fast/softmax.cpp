// Takes many lines through the steps of the plain softmax together, one step at a time, so that the
// loops are vectorised. This works for a line with a finite maximum and a sum that is well clear of
// zero. Any other line is "unusual", and is computed again by the plain formula. A "power" is
// exp(x - maximum).

#include "oracles/fast/softmax.hpp"

#include "oracles/fast/elementwise.hpp"
#include "oracles/fast/exp.hpp"
#include "oracles/numbers/budgets.hpp"
#include "oracles/numbers/exponentials.hpp"

namespace shapefuzz {
namespace {

class SoftmaxLines {
 public:
  SoftmaxLines(const TensorType& type, SoftmaxKind kind, PlainSoftmax plain)
      : kind_(kind), plain_(plain), y_(type) {}

  // Computes the outputs for a block of complete lines. `x` has the shape [outer, line length,
  // inner], and begins at position `first` of the tensor.
  void take(std::span<const double> x, const Shape& shape, int64_t first) {
    x_ = x;
    first_ = first;
    for (Buffer<double>* numbers : {&highest_, &exponents_, &powers_, &bounds_})
      numbers->resize(x.size());
    sums_.resize(x.size());
    unusual_lines_.clear();

    for_each_line(shape, 1, [&](const Line& line) { find_highest(line); });
    // `stored` changes nothing in a type that is as wide as the arithmetic, but a vectorised loop
    // would still pay for all of its branches.
    if (arithmetic().storage_roundoff == 0) {
      take_steps(shape, [](const Real& number) { return number; });
    } else {
      take_steps(shape, [](const Real& number) { return stored(number); });
    }
    for (const Line& line : unusual_lines_) take_plainly(line);
  }

  Expected finish() { return y_.finish(); }

 private:
  void take_steps(const Shape& shape, auto store) {
    take_powers(store);
    for_each_line(shape, 1, [&](const Line& line) { take_sum(line); });
    if (kind_ == SoftmaxKind::shares) take_quotients(store);
  }

  // Stores the line's maximum for each of its elements. For an unusual line it stores NaN, which
  // spreads to the sum, where `take_sum` notices it.
  void find_highest(const Line& line) {
    double highest = -INFINITY;
    double widest = 0;
    for (int64_t i = 0; i < line.length; ++i) {
      const double x = x_[line[i]];
      highest = x > highest ? x : highest;
      widest = std::max(widest, x == -INFINITY ? 0 : std::fabs(x));
    }
    if (!std::isfinite(highest) || !is_sum_in_range(widest, line.length)) highest = NAN;
    for (int64_t i = 0; i < line.length; ++i) highest_[line[i]] = highest;
  }

  Estimate exponent_at(int64_t at) const {
    const Estimate exponent = {exponents_[at], bounds_[at]};
    const bool is_negligible = x_[at] - highest_[at] < negligible_exponent;
    return {is_negligible ? negligible_exponent : exponent.value,
            is_negligible ? 0 : exponent.bound};
  }

  void take_powers(auto store) {
    vectorized([&] {
#pragma clang loop vectorize(assume_safety) vectorize_width(4)
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) {
        const Real exponent =
            store(difference_of_scaled(Real::input(x_[at]), Real::within(highest_[at], 0)));
        exponents_[at] = exponent.value();
        bounds_[at] = exponent.bound();
      }
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at)
        powers_[at] = exp_by_series(exponent_at(at).value);
#pragma clang loop vectorize(assume_safety)
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) {
        const Estimate exponent = exponent_at(at);
        const double bound = store(usual_exp(exponent, powers_[at])).bound();
        bounds_[at] = has_usual_exp(exponent) ? bound : Real::unbounded;
      }
    });
  }

  // Sums a line's powers, and records the line if it is unusual. For LogSoftmax it also writes the
  // line's outputs.
  void take_sum(const Line& line) {
    SumOfPowers terms(line.length);
    for (int64_t i = 0; i < line.length; ++i)
      terms += Real::within(powers_[line[i]], bounds_[line[i]]);
    const Real sum = stored(terms.result());
    const Estimate estimate = {sum.value(), sum.bound()};
    for (int64_t i = 0; i < line.length; ++i) sums_[line[i]] = estimate;
    if (!is_clear_of_zero(sum)) {
      unusual_lines_.push_back(line);
    } else if (kind_ == SoftmaxKind::logarithms) {
      const Real log_of_sum = stored(log(sum));
      for (int64_t i = 0; i < line.length; ++i)
        y_.set(first_ + line[i],
               log_of_share(Real::input(x_[line[i]]), {highest_[line[i]]}, log_of_sum));
    }
  }

  void take_quotients(auto store) {
    vectorized([&] {
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) [[clang::always_inline]]
        y_.set(first_ + at, store(usual_quotient({powers_[at], bounds_[at]}, sums_[at])));
    });
  }

  void take_plainly(const Line& line) {
    row_.resize(line.length);
    for (int64_t i = 0; i < line.length; ++i) row_[i] = Real::input(x_[line[i]]);
    const Buffer<Real> y = plain_(row_);
    for (int64_t i = 0; i < line.length; ++i) y_.set(first_ + line[i], y[i]);
  }

  SoftmaxKind kind_;
  PlainSoftmax plain_;
  Output<Real> y_;
  std::span<const double> x_;
  int64_t first_ = 0;
  // Each of these has an entry for each element. The bounds are the exponents', and then the
  // powers'.
  Buffer<double> highest_;
  Buffer<double> exponents_;
  Buffer<double> powers_;
  Buffer<double> bounds_;
  Buffer<Estimate> sums_;

  Buffer<Line> unusual_lines_;
  Buffer<Real> row_;
};

}  // namespace

Expected fast_softmax(const Tensor& x, int axis, SoftmaxKind kind, PlainSoftmax plain) {
  if (x.size() == 0) return Tensor::unset(x.dtype, x.shape);
  const Buffer<double> values = widened(x, x.shape);
  const int64_t slab = x.shape.from(axis).elements();
  // The working arrays for this many elements take 24 KiB, and stay in the CPU's nearest cache.
  constexpr int64_t elements_at_once = 512;
  const int64_t step = std::max<int64_t>(elements_at_once / slab, 1) * slab;
  SoftmaxLines softmax(x, kind, plain);
  for (int64_t first = 0; first < x.size(); first += step) {
    const int64_t size = std::min(step, x.size() - first);
    softmax.take(std::span(values).subspan(first, size),
                 {size / slab, x.dim(axis), slab / x.dim(axis)}, first);
  }
  return softmax.finish();
}

}  // namespace shapefuzz
