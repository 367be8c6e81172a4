// The right operand is taken a panel of columns at a time, which stays in the cache while every row
// of the left one passes over it. Terms are added in order, so each sum has the very value and
// bound that the plain loop gives.

#include "oracles/fast/matrix_product.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/base/vectorized.hpp"

namespace shapefuzz {
namespace {

// Two vectors of AVX2, which is enough to hide the latency of an addition.
constexpr int width = 8;
using Lanes = double __attribute__((vector_size(width * sizeof(double))));
using Group = std::array<double, width>;

// What a product needs to know of a factor.
struct Factor {
  double value = 0;
  double bound = 0;
  // Infinite if it is not an exact integer.
  double whole_magnitude = 0;
};

// Products of two numbers of these sizes neither overflow nor underflow in a double.
constexpr double smallest_plain = 0x1p-500;
constexpr double largest_plain = 0x1p500;

// What holds of all the factors of a row or a panel, leaving out zeros.
struct Summary {
  // They have no error of their own.
  bool are_plain = true;
  bool has_whole = false;
  double largest_whole_magnitude = 0;

  void take(const Factor& x) {
    const double size = std::fabs(x.value);
    const bool is_whole = x.whole_magnitude == size;
    const bool is_moderate = (size == 0) | ((size >= smallest_plain) & (size <= largest_plain));
    are_plain &= (x.bound == 0) & is_moderate & (is_whole | (x.whole_magnitude == Real::unbounded));
    has_whole |= is_whole & (size != 0);
    largest_whole_magnitude = std::max(largest_whole_magnitude, x.whole_magnitude);
  }
};

// Which of a sum's products are rounded. The first two take far fewer steps.
enum class Rounding : std::uint8_t { none, all, some };

Rounding rounding_of(const Summary& a, const Summary& b) {
  if (!a.are_plain || !b.are_plain) return Rounding::some;
  if (a.largest_whole_magnitude * b.largest_whole_magnitude <= arithmetic.exact_limit)
    return Rounding::none;
  return a.has_whole && b.has_whole ? Rounding::some : Rounding::all;
}

template <class T, class Read>
T sum_of_products(const Matrix<T>& a, int64_t row, const Read& b_at) {
  T sum;
  for (int64_t k = 0; k < a.columns; ++k) sum += product_term(a(row, k), b_at(k));
  return sum;
}

template <class T, class Read>
Buffer<T> multiply_plainly(const Matrix<T>& a, int64_t columns, const Read& b_at) {
  Buffer<T> sums(a.rows * columns);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t column = 0; column < columns; ++column)
      sums[row * columns + column] =
          sum_of_products(a, row, [&](int64_t k) { return b_at(k, column); });
  }
  return sums;
}

// A function from a row and a column to that element, as a T.
template <class T, class Stored>
auto reader_of(const InputMatrix& b) {
  const Matrix<Stored> stored{b.tensor.as<Stored>().data() + b.first, b.rows, b.columns,
                              b.row_stride, b.column_stride};
  return [stored](int64_t row, int64_t column) { return T::input(stored(row, column)); };
}

}  // namespace

class MatrixProduct::Panels {
 public:
  template <class Read>
  static Buffer<Real> multiply(const Matrix<Real>& a, int64_t columns, const Read& b_at) {
    // With one row or column, laying the factors out costs more than it saves.
    if (columns <= 1 || a.rows == 0 || (a.rows == 1 && columns < width))
      return multiply_plainly(a, columns, b_at);
    Panels panels(a);
    Buffer<Real> sums(a.rows * columns);
    for (int64_t first = 0; first < columns; first += width) {
      const int count = static_cast<int>(std::min<int64_t>(width, columns - first));
      panels.load(count, [&](int64_t k, int lane) { return b_at(k, first + lane); });
      panels.sum_rows(count, sums.data() + first, columns);
    }
    return sums;
  }

 private:
  explicit Panels(const Matrix<Real>& a)
      : a_(a),
        factors_(a.rows * a.columns),
        rows_(a.rows),
        values_(a.columns),
        bounds_(a.columns),
        whole_magnitudes_(a.columns),
        numbers_(a.columns * width) {
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t k = 0; k < a.columns; ++k)
        rows_[row].take(factors_[row * a.columns + k] = factor_of(a(row, k)));
    }
  }

  [[gnu::always_inline]] static Factor factor_of(const Real& x) {
    return {x.value_, x.bound_when_scaled(), x.is_whole_ ? x.magnitude_ : Real::unbounded};
  }

  template <class Read>
  void load(int count, const Read& b_at) {
    Summary panel;
    for (int64_t k = 0; k < a_.columns; ++k) {
      values_[k] = bounds_[k] = whole_magnitudes_[k] = {};
      for (int lane = 0; lane < count; ++lane) {
        const Factor factor = factor_of(numbers_[lane * a_.columns + k] = b_at(k, lane));
        values_[k][lane] = factor.value;
        bounds_[k][lane] = factor.bound;
        whole_magnitudes_[k][lane] = factor.whole_magnitude;
        panel.take(factor);
      }
    }
    panel_ = panel;
  }

  void sum_rows(int count, Real* sums, int64_t row_stride) const {
    for (int64_t row = 0; row < a_.rows; ++row, sums += row_stride) {
      vectorized([&] {
        switch (rounding_of(rows_[row], panel_)) {
          case Rounding::none: return sum_row<Rounding::none>(row, count, sums);
          case Rounding::all: return sum_row<Rounding::all>(row, count, sums);
          case Rounding::some: return sum_row<Rounding::some>(row, count, sums);
        }
      });
      for (int lane = 0; lane < count; ++lane) {
        if (std::isfinite(sums[lane].value_)) continue;
        sums[lane] =
            sum_of_products(a_, row, [&](int64_t k) { return numbers_[lane * a_.columns + k]; });
      }
    }
  }

  // `product_term` for finite products, and Real's operator+, lane by lane.
  template <Rounding Rounded>
  [[gnu::always_inline]] void sum_row(int64_t row, int count, Real* sums) const {
    const double roundoff = arithmetic.roundoff + arithmetic.step_roundoff;
    const double underflow = arithmetic.underflow;
    const double exact_limit = arithmetic.exact_limit;
    Lanes value = {};
    Lanes magnitude = {};
    Lanes carried = {};
    // A comparison gives -1 in each lane where it holds.
    decltype(value < 0) terms = {};
    decltype(value < 0) is_inexact = {};
    for (int64_t k = 0; k < a_.columns; ++k) {
      const Factor& a = factors_[row * a_.columns + k];
      const auto b = __builtin_bit_cast(Lanes, values_[k]);
      const Lanes product = a.value * b;
      const Lanes size = __builtin_elementwise_abs(product);
      value += product;
      if constexpr (Rounded == Rounding::some) {
        const auto b_bound = __builtin_bit_cast(Lanes, bounds_[k]);
        const Lanes b_reach = __builtin_elementwise_abs(b) + b_bound;
        const Lanes whole = a.whole_magnitude * __builtin_bit_cast(Lanes, whole_magnitudes_[k]);
        const Lanes inherited = std::fabs(a.value) * b_bound + b_reach * a.bound;
        const Lanes a_reach = Lanes{} + (std::fabs(a.value) + a.bound);
        const auto is_nothing = ((a_reach == 0) | (b_reach == 0)) & (inherited == 0);
        const auto is_whole = whole <= exact_limit;
        const auto is_rounded = ~(is_whole | is_nothing);
        magnitude += is_whole ? whole : size;
        carried += is_rounded ? inherited + roundoff * (size + inherited) + underflow : Lanes{};
        terms -= ~is_nothing;
        is_inexact |= is_rounded;
      } else {
        const auto is_term = size != 0;
        magnitude += size;
        terms -= is_term;
        if constexpr (Rounded == Rounding::all)
          carried += is_term ? roundoff * size + underflow : Lanes{};
      }
    }
    if constexpr (Rounded == Rounding::all) is_inexact = terms;
    for (int lane = 0; lane < count; ++lane) {
      Real& sum = sums[lane];
      sum.value_ = value[lane];
      sum.magnitude_ = magnitude[lane];
      sum.carried_ = std::isnan(carried[lane]) ? Real::unbounded : carried[lane];
      sum.terms_ = static_cast<std::int32_t>(terms[lane]);
      sum.is_whole_ = is_inexact[lane] == 0;
    }
  }

  Matrix<Real> a_;
  Buffer<Factor> factors_;
  Buffer<Summary> rows_;
  // These are of the panel, with an entry for each of its rows.
  Buffer<Group> values_;
  Buffer<Group> bounds_;
  Buffer<Group> whole_magnitudes_;
  Summary panel_;
  // Its columns, for the sums that are not finite.
  Buffer<Real> numbers_;
};

Buffer<Real> MatrixProduct::of(const Matrix<Real>& a, const Matrix<Real>& b) {
  return Panels::multiply(a, b.columns, b);
}

Buffer<Real> MatrixProduct::of(const Matrix<Real>& a, const InputMatrix& b) {
  return with_float_storage(b.tensor.dtype, [&]<class Stored>() {
    return Panels::multiply(a, b.columns, reader_of<Real, Stored>(b));
  });
}

Buffer<Whole> MatrixProduct::of(const Matrix<Whole>& a, const InputMatrix& b) {
  return with_integer_storage(b.tensor.dtype, [&]<class Stored>() {
    return multiply_plainly(a, b.columns, reader_of<Whole, Stored>(b));
  });
}

}  // namespace shapefuzz
