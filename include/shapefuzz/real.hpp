// Defines Real, the number that references compute with. A Real is a double, and a bound on how far
// a right kernel's value can be from that double. A reference is written as plain mathematics, and
// the bound follows from it. docs/oracles.md gives the rules.
#pragma once

#include <cstdint>

#include <shapefuzz/dtype.hpp>

// A user's -ffast-math must not reach the tests for NaN.
#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(precise, on, push)
#endif

namespace shapefuzz {

// Describes the arithmetic that a right kernel may use. Every bound is worked out from it.
struct Arithmetic {
  // The relative error of one rounding: 2^-24 in f32.
  double roundoff = 0;
  // What one operation may lose by underflow.
  double underflow = 0;
  // An input smaller than this may be read as zero.
  double flush_below = 0;
  // An intermediate result larger than this may overflow.
  double largest = 0;
  // Integers up to this are exact.
  double exact_limit = 0;
  // These describe the tensors' own type where it is narrower than the arithmetic, as f16 is when
  // sums are kept in f32. Otherwise they are zero. `stored` charges for them.
  double storage_roundoff = 0;
  double storage_underflow = 0;
  double storage_largest = 0;
  // The extra relative error of each step, if a kernel may round every intermediate result to the
  // tensors' type. Otherwise it is zero.
  double step_roundoff = 0;
  // The extra relative error of a product whose operands may be cut to TF32, and the largest
  // integer that such an operand holds exactly.
  double operand_roundoff = 0;
  double largest_exact_operand = __builtin_inf();
  // The relative error of a function in a kernel that declares `approximate`, or zero.
  double approximation = 0;
  // The range that integer results must stay in.
  std::int64_t lowest_integer = 0;
  std::int64_t highest_integer = 0;
};

// Puts an arithmetic in force until the end of the block. Scopes nest, on one thread at a time.
//
// A sum is charged for its roundings when its bound is read, in the arithmetic in force then. So
// pass a sum through `after_several_steps` before it leaves the scope that it belongs to.
class ArithmeticScope {
 public:
  explicit ArithmeticScope(const Arithmetic& chosen) : outer_(current_) { current_ = chosen; }
  ArithmeticScope(const ArithmeticScope&) = delete;
  ArithmeticScope& operator=(const ArithmeticScope&) = delete;
  ~ArithmeticScope() { current_ = outer_; }

 private:
  friend const Arithmetic& arithmetic();

  static Arithmetic current_;
  Arithmetic outer_;
};

// Returns the arithmetic of the innermost scope.
[[gnu::always_inline]] inline const Arithmetic& arithmetic() { return ArithmeticScope::current_; }

// Records what the running reference has done. The oracle resets it before each case.
struct ReferenceState {
  // The oracle sets these three for a user's reference.
  // Whether the kernel may group its sums and products in another way than the reference does.
  bool may_regroup = false;
  // Which end of its bound `Real::value` gives: -1, 1, or 0 for the middle.
  int lean = 0;
  // Whether it is a SHAPEFUZZ_CHECK, in which `==` holds for numbers within their bounds.
  bool is_check = false;

  // The reference made a comparison that could have gone either way in a right kernel.
  bool is_in_doubt = false;
  // It took the value of an inexact number, or met a kink in a comparison. It is run again with
  // each `lean`.
  bool has_taken_value = false;
  // It clamped or compared an inexact number.
  bool has_chosen = false;
  // One of its products or quotients was infinite.
  bool has_infinite_term = false;
};

extern ReferenceState reference_state;

// The oracle's own references are compiled without the book-keeping that a user's needs. The
// functions that ask are always inlined, so each side keeps its own version.
#ifdef SHAPEFUZZ_BUILDING_ORACLE
constexpr bool is_users_reference = false;
#else
constexpr bool is_users_reference = true;
#endif

// A value with an error bound. For example, the f32 inputs 0.5 - 1.25 + 2.25 give 1.5 with a bound
// of 8 * 2^-24, since each of the two additions rounds a partial sum of at most 4. A number with an
// infinite bound is "undecided": a kernel may give any value for it.
//
// To derive a backward pass, the oracle "traces" some inputs. Each operation on a traced number is
// then recorded on a tape: see oracles/numbers/tape.hpp.
class Real {
 public:
  static constexpr double unbounded = __builtin_inf();

  constexpr Real() : is_whole_(1), node_(0) {}
  // Makes a constant, which a kernel has to round.
  Real(double constant) : Real(exactly(constant)) {
    if (!is_whole_) carried_ = magnitude_ * (arithmetic().roundoff + arithmetic().step_roundoff);
  }
  // Makes an element of an input tensor. It is exact, unless a kernel may read it as zero.
  static Real input(double value) {
    Real real = exactly(value);
    if (real.magnitude_ < arithmetic().flush_below) real.carried_ = real.magnitude_;
    return real;
  }
  // Makes a number with a given bound. A NaN or infinity must be matched exactly. This is for the
  // operations in oracles/numbers: a reference calls those, and writes no bound of its own.
  static Real within(double value, double bound) {
    Real real;
    real.value_ = value;
    real.magnitude_ = __builtin_isfinite(value) ? __builtin_fabs(value) : 0;
    real.carried_ = bound == bound ? bound : unbounded;
    real.terms_ = 1;
    real.is_whole_ = false;
    return real;
  }
  // Makes a number that a right kernel may give any value.
  static Real undecided() { return within(0, unbounded); }
  // Makes a finite number too large for any type: infinity as a result, undecided as an operand.
  static Real overflowed(double sign) {
    Real real = within(__builtin_copysign(unbounded, sign), 0);
    real.magnitude_ = unbounded;
    return real;
  }

  bool is_traced() const { return node_ != 0; }
  // Returns this number with the derivatives of `x`, whose value it has. An operation that only
  // widens a bound needs this, since `within` makes a constant.
  Real standing_for(const Real& x) const {
    Real real = *this;
    real.node_ = x.node_;
    return real;
  }
  Real with_bound(double bound) const { return within(value_, bound).standing_for(*this); }

  // Returns the value without its bound. A user's reference that takes it from an inexact number,
  // as for an index, is run again with each end of the bound in its place.
  [[gnu::always_inline]] double value() const {
    return is_users_reference ? leaning_value(*this) : value_;
  }
  // Returns the sum of the absolute values of its finite terms.
  double magnitude() const { return magnitude_; }

  // Returns the bound on this as an operand, which is unbounded if it may have overflowed.
  double bound() const {
    const double error = carried_ + summing_error();
    return magnitude_ + error <= arithmetic().largest ? error : unbounded;
  }
  bool is_undecided() const { return bound() == unbounded; }
  // Whether this number is inexact, and its bound reaches zero.
  bool may_be_zero() const { return bound() > 0 && __builtin_fabs(value_) <= bound(); }
  // Returns the bound on this as a result. If a single step overflows, the answer is infinity.
  double final_bound() const {
    const bool is_single_step = terms_ <= 1 || (terms_ == 2 && carried_ == 0);
    return is_single_step ? carried_ + summing_error() : bound();
  }

  // Terms are only collected here, so that the bound holds for any order of summing them.
  friend Real operator+(Real a, const Real& b) {
    a.value_ += b.value_;
    a.magnitude_ += b.magnitude_;
    a.carried_ += b.carried_;
    a.terms_ += b.terms_;
    a.is_whole_ = a.is_whole_ & b.is_whole_;
    if (a.is_traced() || b.is_traced()) a.node_ = record_sum(a.node_, b.node_);
    return a;
  }
  friend Real operator-(Real a) {
    a.value_ = -a.value_;
    if (a.is_traced()) a.node_ = record_negation(a.node_);
    return a;
  }
  friend Real operator-(const Real& a, const Real& b) { return a + -b; }

  [[gnu::always_inline]] friend Real operator*(const Real& a, const Real& b) {
    Real product = product_of(a, b);
    if (a.is_traced() || b.is_traced()) product.node_ = record_product(a, b);
    return product;
  }
  friend Real operator/(const Real& a, const Real& b);
  friend Real mean(Real sum, std::int64_t count);

  Real& operator+=(const Real& other) { return *this = *this + other; }
  Real& operator-=(const Real& other) { return *this = *this - other; }
  [[gnu::always_inline]] Real& operator*=(const Real& other) { return *this = *this * other; }
  Real& operator/=(const Real& other) { return *this = *this / other; }

  // Compares the values. If rounding could change the answer, the case's outputs become undecided.
  friend bool operator<(const Real& a, const Real& b) {
    const int side = compare(a, b);
    return side == 0 ? a.value_ < b.value_ : side < 0;
  }
  friend bool operator>(const Real& a, const Real& b) { return b < a; }
  friend bool operator<=(const Real& a, const Real& b) {
    const int side = compare(a, b);
    return side == 0 ? a.value_ <= b.value_ : side < 0;
  }
  friend bool operator>=(const Real& a, const Real& b) { return b <= a; }
  friend bool operator==(const Real& a, const Real& b) { return are_equal(a, b); }
  friend bool operator!=(const Real& a, const Real& b) { return !are_equal(a, b); }

 private:
  // The fast matrix product takes many sums of products at once, by the rules of + and *.
  friend class PanelProduct;
  friend class Tape;
  friend Real abs(const Real& x);
  friend Real max(const Real& a, const Real& b);
  friend Real stored(const Real& x);

  // Makes a number with no error. Zero counts as no term, since adding it rounds nothing.
  static Real exactly(double value) {
    Real real = within(value, 0);
    real.terms_ = value == 0 ? 0 : 1;
    // Adding 2^52 rounds to an integer, in a way that can be vectorised.
    const double size = __builtin_fabs(value);
    real.is_whole_ =
        size <= arithmetic().exact_limit && (size >= 0x1p52 || size + 0x1p52 - 0x1p52 == size);
    return real;
  }
  bool is_exact_operand() const {
    return is_whole_ && magnitude_ <= arithmetic().largest_exact_operand;
  }
  static double product_roundoff() {
    return arithmetic().roundoff + arithmetic().step_roundoff + arithmetic().operand_roundoff;
  }
  [[gnu::always_inline]] static Real product_of(const Real& a, const Real& b) {
    const double product = a.value_ * b.value_;
    const double size = __builtin_fabs(product);
    if (a.is_exact_operand() && b.is_exact_operand() &&
        a.magnitude_ * b.magnitude_ <= arithmetic().exact_limit && size == size) {
      Real exact = within(product, 0);
      exact.magnitude_ = a.magnitude_ * b.magnitude_;
      exact.is_whole_ = true;
      return exact;
    }
    if (!(size < unbounded)) return product_that_is_not_finite(a, b);
    const double a_bound = a.bound_when_scaled();
    const double b_bound = b.bound_when_scaled();
    const double inherited =
        __builtin_fabs(a.value_) * b_bound + (__builtin_fabs(b.value_) + b_bound) * a_bound;
    const double roundoff = product_roundoff();
    return within(product, inherited + roundoff * (size + inherited) + arithmetic().underflow);
  }
  [[gnu::always_inline]] static Real product_that_is_not_finite(const Real& a, const Real& b) {
    const bool has_overflowed = __builtin_isfinite(a.value_) && __builtin_isfinite(b.value_);
    if (has_overflowed || a.is_undecided() || b.is_undecided()) return undecided();
    const bool has_nan = __builtin_isnan(a.value_) || __builtin_isnan(b.value_);
    if (!has_nan && (a.may_be_zero() || b.may_be_zero())) return undecided();
    if (is_users_reference && !has_nan) return infinite_term(a.value_ * b.value_, a, b);
    return within(a.value_ * b.value_, 0);
  }
  static Real infinite_term(double value, const Real& a, const Real& b);
  static double leaning_value(const Real& x);
  static int compare(const Real& a, const Real& b);
  static bool are_equal(const Real& a, const Real& b);
  static Real larger_of(const Real& a, const Real& b);

  // Each of these adds a step to the tape, and returns its node. Numbers are passed by value, so
  // that the caller's can stay in registers.
  // NOLINTBEGIN(performance-unnecessary-value-param)
  [[gnu::cold]] static std::uint32_t record_sum(std::uint32_t a, std::uint32_t b);
  [[gnu::cold]] static std::uint32_t record_negation(std::uint32_t x);
  [[gnu::cold]] static std::uint32_t record_product(Real a, Real b);
  [[gnu::cold]] static std::uint32_t record_maximum(Real a, Real b);
  [[gnu::cold]] static std::uint32_t record_magnitude(Real x);
  // NOLINTEND(performance-unnecessary-value-param)

  // Returns the bound on this as a factor. A kernel may scale each term before it sums them, so
  // even a sum of integers is charged for rounding.
  double bound_when_scaled() const {
    Real terms = *this;
    terms.is_whole_ = false;
    return terms.bound();
  }

  // Returns the most that rounding can lose as the terms are added up, in any order.
  double summing_error() const {
    if (terms_ <= 1 || (is_whole_ && magnitude_ <= arithmetic().exact_limit)) return 0;
    // A long sum is kept in a wide accumulator, but `a + b + c` may be rounded twice.
    const double steps = terms_ - 1;
    const double roundoff =
        steps * arithmetic().roundoff + (steps > 1 ? 2 : 1) * arithmetic().step_roundoff;
    return roundoff * (magnitude_ + carried_) + steps * arithmetic().underflow;
  }

  // Every Real is held as a sum of `terms_` terms. `magnitude_` adds up the absolute values of the
  // finite terms, and `carried_` adds up the terms' errors. `is_whole_` says that every term is an
  // exact integer. `node_` is the number's place on the tape, or 0 if it is not traced.
  double value_ = 0;
  double magnitude_ = 0;
  double carried_ = 0;
  std::int32_t terms_ = 0;
  std::uint32_t is_whole_ : 1;
  std::uint32_t node_ : 31;
};

// Returns `sum / count`, which a kernel may also keep as a running mean.
Real mean(Real sum, std::int64_t count);

[[gnu::always_inline]] inline Real abs(const Real& x) {
  Real size = x;
  size.value_ = __builtin_fabs(x.value_);
  if (x.is_traced()) size.node_ = Real::record_magnitude(x);
  return size;
}

[[gnu::always_inline]] inline Real Real::larger_of(const Real& a, const Real& b) {
  const double a_bound = a.bound();
  const double b_bound = b.bound();
  if (a_bound == Real::unbounded || b_bound == Real::unbounded) return Real::undecided();
  if (is_users_reference && a_bound + b_bound > 0) reference_state.has_chosen = true;
  if (__builtin_isnan(a.value_) || a.value_ - a_bound >= b.value_ + b_bound) return a;
  if (__builtin_isnan(b.value_) || b.value_ - b_bound >= a.value_ + a_bound) return b;
  return Real::within(a.value_ < b.value_ ? b.value_ : a.value_,
                      a_bound < b_bound ? b_bound : a_bound);
}

// `max` and `min` return the larger and the smaller number. A NaN operand gives NaN.
[[gnu::always_inline]] inline Real max(const Real& a, const Real& b) {
  Real larger = Real::larger_of(a, b);
  if (a.is_traced() || b.is_traced()) larger.node_ = Real::record_maximum(a, b);
  return larger;
}
[[gnu::always_inline]] inline Real min(const Real& a, const Real& b) { return -max(-a, -b); }

Real floor(const Real& x);
Real ceil(const Real& x);
Real round(const Real& x);  // Ties go to even.

Real sqrt(const Real& x);
Real rsqrt(const Real& x);
Real exp(const Real& x);
Real expm1(const Real& x);
Real log(const Real& x);
Real log1p(const Real& x);
Real pow(const Real& base, const Real& exponent);
Real sin(const Real& x);
Real cos(const Real& x);
Real tanh(const Real& x);
Real erf(const Real& x);
Real sigmoid(const Real& x);
Real softplus(const Real& x);

// Returns `x` rounded to a type, as a kernel must round it here. Ties go to even, and a type with
// no infinity saturates. A gradient passes through unchanged.
Real rounded(const Real& x, DType dtype);
// Returns `x`, with room for a kernel that rounds it to a float type here. It need not do so.
Real maybe_rounded(const Real& x, DType dtype);

// Allows for a kernel that rounds `x` to its tensors' type before going on. It changes nothing
// unless that type is narrower than the arithmetic.
[[gnu::always_inline]] inline Real stored(const Real& x) {
  if (arithmetic().storage_roundoff == 0 || !__builtin_isfinite(x.value_)) return x;
  const double bound = x.bound();
  const double size = __builtin_fabs(x.value_) + bound;
  if (size > arithmetic().storage_largest) return Real::undecided();
  if (bound == 0 && size * arithmetic().storage_roundoff <= 1 && size == __builtin_trunc(size))
    return x;
  return x.with_bound(bound + size * arithmetic().storage_roundoff +
                      arithmetic().storage_underflow);
}

}  // namespace shapefuzz

#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(pop)
#endif
