// Multiplies matrices of Reals with vector instructions. The right operand is taken one panel at a
// time. A panel is a few adjacent columns, which stay in the cache while every row of the left
// operand passes over them. Terms are added in order, so each sum has exactly the value and bound
// that the plain loop gives.

#include "oracles/fast/matrix_product.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <shapefuzz/vectorized.hpp>
#include "oracles/fast/traced_product.hpp"

namespace shapefuzz {
namespace {

// A panel has this many columns: two vectors of AVX2, which is enough to hide the latency of an
// addition.
constexpr int width = 8;
using Lanes = double __attribute__((vector_size(width * sizeof(double))));
using Group = std::array<double, width>;

// The parts of a Real that the bound of a product depends on.
struct Factor {
  double value = 0;
  double bound = 0;
  // The Real's magnitude if it is an exact integer, and otherwise infinity.
  double whole_magnitude = 0;
};

// Products of two numbers of these sizes neither overflow nor underflow in a double.
constexpr double smallest_plain = 0x1p-500;
constexpr double largest_plain = 0x1p500;

// Says what is true of all the factors of a row or a panel, leaving out zeros.
struct Summary {
  // Whether they are of moderate size, and have no error of their own.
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

// Says which of a sum's products a kernel has to round. Products of small integers are exact.
// `none` and `all` take far fewer steps to bound than `some`, which tests each product.
enum class Rounding : std::uint8_t { none, all, some };

Rounding rounding_of(const Summary& a, const Summary& b) {
  if (!a.are_plain || !b.are_plain) return Rounding::some;
  if (a.largest_whole_magnitude * b.largest_whole_magnitude <= arithmetic().exact_limit)
    return Rounding::none;
  return a.has_whole && b.has_whole ? Rounding::some : Rounding::all;
}

// The left operand, as numbers in memory, since each is read once for every column of the right.
template <class T>
struct LeftMatrix {
  const T* first;
  int64_t rows, columns, row_stride, column_stride;

  const T& operator()(int64_t row, int64_t k) const {
    return first[row * row_stride + k * column_stride];
  }
};

// Borrows the numbers of a computed matrix, or reads those of an input into `spare`.
template <class T>
LeftMatrix<T> in_memory(const Matrix<T>& a, Buffer<T>& spare) {
  if (!a.values.numbers().empty())
    return {a.values.numbers().data() + a.first, a.rows, a.columns, a.row_stride, a.column_stride};
  spare.resize(a.rows * a.columns);
  for (int64_t row = 0; row < a.rows; ++row)
    a.values.copy_line({a.position(row, 0), a.column_stride, a.columns},
                       spare.data() + row * a.columns);
  return {spare.data(), a.rows, a.columns, a.columns, 1};
}

template <class T, class Read>
T sum_of_products(const LeftMatrix<T>& a, int64_t row, const Read& b_at) {
  T sum;
  for (int64_t k = 0; k < a.columns; ++k) sum += product_term(a(row, k), b_at(k));
  return sum;
}

template <class T, class Read>
void multiply_one_by_one(const LeftMatrix<T>& a, int64_t columns, const Read& b_at, T* y) {
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t column = 0; column < columns; ++column)
      y[row * columns + column] =
          sum_of_products(a, row, [&](int64_t k) { return b_at(k, column); });
  }
}

// Returns a function from a row and a column to that element of an input, read where it lies. A
// layer's f32 weights would take eight times the memory as Reals.
template <class Stored, class T>
auto reader_of(const Matrix<T>& b) {
  return [first = b.values.exact_input()->template as<Stored>().data() + b.first,
          row_stride = b.row_stride, column_stride = b.column_stride](int64_t row, int64_t column) {
    return T::input(first[row * row_stride + column * column_stride]);
  };
}

template <class T>
Expected multiply_batch(const Values<T>& a, const Values<T>& b, const TensorType& type) {
  Output<T> y(type);
  Buffer<T> sums;
  for_each_matrix_pair(a, b, [&](const Matrix<T>& left, const Matrix<T>& right, int64_t first) {
    sums.resize(left.rows * right.columns);
    fast_product(left, right, sums.data());
    for (int64_t i = 0; i < std::ssize(sums); ++i) y.set(first + i, sums[i]);
  });
  return y.finish();
}

}  // namespace

// Computes a product one panel at a time, with one vector lane for each column. It is a friend of
// Real, so that it can fill in the fields of each sum directly.
class PanelProduct {
 public:
  template <class Read>
  static void multiply(const LeftMatrix<Real>& a, int64_t columns, const Read& b_at, Real* y) {
    // With one row or column, laying the factors out costs more than it saves.
    if (columns <= 1 || a.rows == 0 || (a.rows == 1 && columns < width))
      return multiply_one_by_one(a, columns, b_at, y);
    PanelProduct panels(a);
    for (int64_t first = 0; first < columns; first += width) {
      const int count = static_cast<int>(std::min<int64_t>(width, columns - first));
      panels.load(count, [&](int64_t k, int lane) { return b_at(k, first + lane); });
      panels.sum_rows(count, y + first, columns);
    }
  }

 private:
  explicit PanelProduct(const LeftMatrix<Real>& a)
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
    return {x.value_, x.bound_when_scaled(), x.is_exact_operand() ? x.magnitude_ : Real::unbounded};
  }

  // Reads the next panel, which has `count` columns. Any other lanes hold zeros.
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

  // Multiplies each row of the left operand by the panel. A sum that is not finite is computed
  // again by the plain loop, which has the rules for NaN and infinity.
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

  // Does what `product_term` and Real's operator+ do for finite products, lane by lane.
  template <Rounding Rounded>
  [[gnu::always_inline]] void sum_row(int64_t row, int count, Real* sums) const {
    const double roundoff = Real::product_roundoff();
    const double underflow = arithmetic().underflow;
    const double exact_limit = arithmetic().exact_limit;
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
      sum.node_ = 0;
    }
  }

  LeftMatrix<Real> a_;
  Buffer<Factor> factors_;
  Buffer<Summary> rows_;
  // These are of the panel, with an entry for each of its rows.
  Buffer<Group> values_;
  Buffer<Group> bounds_;
  Buffer<Group> whole_magnitudes_;
  Summary panel_;
  // The panel's columns as Reals, for computing again the sums that are not finite.
  Buffer<Real> numbers_;
};

void fast_product(const Matrix<Real>& a, const Matrix<Real>& b, Real* y) {
  if (Tape::is_recording() && (is_traced(a) || is_traced(b))) return traced_product(a, b, y);
  Buffer<Real> spare;
  const LeftMatrix<Real> left = in_memory(a, spare);
  const Tensor* input = b.values.exact_input();
  if (input == nullptr) return PanelProduct::multiply(left, b.columns, b, y);
  with_float_storage(input->dtype, [&]<class Stored>() {
    PanelProduct::multiply(left, b.columns, reader_of<Stored>(b), y);
  });
}

void fast_product(const Matrix<ExactInt>& a, const Matrix<ExactInt>& b, ExactInt* y) {
  const Tensor* input = b.values.exact_input();
  if (input == nullptr) return plain_product(a, b, y);
  Buffer<ExactInt> spare;
  with_integer_storage(input->dtype, [&]<class Stored>() {
    multiply_one_by_one(in_memory(a, spare), b.columns, reader_of<Stored>(b), y);
  });
}

Expected fast_matmul(const Tensor& a, const Tensor& b, const TensorType& type) {
  return is_float(type.dtype) ? multiply_batch(Values<Real>(a), Values<Real>(b), type)
                              : multiply_batch(Values<ExactInt>(a), Values<ExactInt>(b), type);
}

}  // namespace shapefuzz
