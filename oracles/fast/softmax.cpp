// Most lines have a finite maximum and a sum that is well clear of zero. Those go through the steps
// of Exponentials together, in loops that are vectorised. It takes the rest.

#include "oracles/fast/softmax.hpp"

#include <numbers>

#include "oracles/numbers/budgets.hpp"
#include "oracles/numbers/exponentials.hpp"

namespace shapefuzz {
namespace {

// Within one unit in the last place, from -1000 to 0. Unlike std::exp, it can be vectorised.
[[gnu::always_inline]] inline double exp_by_series(double x) {
  // Adding this rounds to an integer, and leaves that in the low bits.
  constexpr double shifter = 0x1.8p52;
  const auto power_of_two = [](double whole) {
    return std::bit_cast<double>((std::bit_cast<std::uint64_t>(whole + shifter) + 1023) << 52);
  };
  const double halvings = x * std::numbers::log2e + shifter - shifter;
  // ln 2 in two parts, of which the first has an exact product.
  const double r = x - halvings * 0x1.62e42feep-1 - halvings * 0x1.a39ef35793c76p-33;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = 1.0 / 2 + r * (1.0 / 6) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const double middle = 1.0 / 720 + r * (1.0 / 5040) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const double high =
      1.0 / 3628800 + r * (1.0 / 39916800) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  // In two steps, since the result may be subnormal.
  const double half = halvings / 2 + shifter - shifter;
  return series * power_of_two(half) * power_of_two(halvings - half);
}

class Softmax {
 public:
  Softmax(const TensorType& type, Share share) : share_(share), y_(type) {}

  // Whole lines, along the middle axis of `shape`. They begin at position `first` of the tensor.
  void take(std::span<const double> x, const Shape& shape, int64_t first) {
    x_ = x;
    first_ = first;
    for (Buffer<double>* numbers : {&highest_, &exponents_, &powers_, &bounds_})
      numbers->resize(x.size());
    sums_.resize(x.size());
    unusual_lines_.clear();

    for_each_line(shape, 1, [&](const Line& line) { find_highest(line); });
    take_powers();
    for_each_line(shape, 1, [&](const Line& line) { take_sum(line); });
    if (share_ == Share::plain) take_quotients();
    for (const Line& line : unusual_lines_) take_with_care(line);
  }

  Expected finish() { return y_.finish(); }

 private:
  // NaN marks a line as unusual, and spreads to its sum.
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

  [[gnu::always_inline]] Real shifted(int64_t at) const {
    return shifted_by(Real::input(x_[at]), Real::within(highest_[at], 0));
  }

  void take_powers() {
    vectorized([this] {
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) {
        const Real difference = shifted(at);
        const bool is_negligible = x_[at] - highest_[at] < negligible_exponent;
        exponents_[at] = is_negligible ? negligible_exponent : difference.value();
        bounds_[at] = is_negligible ? 0 : difference.bound();
      }
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at)
        powers_[at] = exp_by_series(exponents_[at]);
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) {
        const Estimate exponent = {exponents_[at], bounds_[at]};
        const double bound = stored(usual_exp(exponent, powers_[at])).bound();
        bounds_[at] = has_usual_exp(exponent) ? bound : Real::unbounded;
      }
    });
  }

  void take_sum(const Line& line) {
    SumOfPowers terms(line.length);
    for (int64_t i = 0; i < line.length; ++i)
      terms += Real::within(powers_[line[i]], bounds_[line[i]]);
    const Real sum = stored(terms.result());
    const Estimate estimate = {sum.value(), sum.bound()};
    for (int64_t i = 0; i < line.length; ++i) sums_[line[i]] = estimate;
    if (!is_clear_of_zero(sum)) {
      unusual_lines_.push_back(line);
    } else if (share_ == Share::logarithm) {
      const Real log_of_sum = stored(log(sum));
      for (int64_t i = 0; i < line.length; ++i)
        y_.set(first_ + line[i], log_of_share(shifted(line[i]), highest_[line[i]], log_of_sum));
    }
  }

  void take_quotients() {
    vectorized([this] {
      for (int64_t at = 0, size = std::ssize(x_); at < size; ++at) [[clang::always_inline]]
        y_.set(first_ + at, stored(usual_quotient({powers_[at], bounds_[at]}, sums_[at])));
    });
  }

  void take_with_care(const Line& line) {
    row_.resize(line.length);
    for (int64_t i = 0; i < line.length; ++i) row_[i] = Real::input(x_[line[i]]);
    exponentials_.take(row_);
    for (int64_t i = 0; i < line.length; ++i)
      y_.set(first_ + line[i],
             share_ == Share::plain ? exponentials_.softmax(i) : exponentials_.log_softmax(i));
  }

  Share share_;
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
  Exponentials exponentials_;
};

}  // namespace

Expected softmax_lines(const Tensor& tensor, int axis, Share share) {
  if (tensor.size() == 0) return Tensor::unset(tensor.dtype, tensor.shape);
  const Buffer<double> x = widened(tensor, tensor.shape);
  const int64_t slab = tensor.shape.from(axis).elements();
  // As many at a time as stay in the CPU's nearest cache.
  const int64_t step = std::max<int64_t>(512 / slab, 1) * slab;
  Softmax softmax(tensor, share);
  for (int64_t first = 0; first < tensor.size(); first += step) {
    const int64_t size = std::min(step, tensor.size() - first);
    softmax.take(std::span(x).subspan(first, size),
                 {size / slab, tensor.dim(axis), slab / tensor.dim(axis)}, first);
  }
  return softmax.finish();
}

}  // namespace shapefuzz
