// Tests each element of a kernel's outputs against its expected value and bound.

#include "oracles/framework/compare.hpp"

#include <shapefuzz/vectorized.hpp>

namespace shapefuzz {
namespace {

// Rounds one end of an interval to the type Stored.
template <class Stored>
[[gnu::always_inline]] inline double rounded_end(double end) {
  const double rounded = Stored(end);
  // A small float may have no infinity, and then gives NaN for what is out of its range.
  if (sizeof(Stored) == 1 && std::isnan(rounded) && !std::isnan(end))
    return end > 0 ? INFINITY : -INFINITY;
  return rounded;
}

// Whether a kernel's element, of type Stored, is right. Both ends of the interval are rounded to
// that type. There are no branches, so that a loop of these is vectorised.
template <class Stored>
[[gnu::always_inline]] inline bool is_allowed(double actual, const Estimate& estimate) {
  const auto [value, bound] = estimate;
  const bool is_within = std::fabs(actual - value) <= bound;
  const double lowest = rounded_end<Stored>(value - bound);
  const double highest = rounded_end<Stored>(value + bound);
  const bool overflows_to_nan = sizeof(Stored) == 1 && std::isnan(double{Stored(INFINITY)}) &&
                                (std::isinf(lowest) || std::isinf(highest));
  const bool may_be_nan = std::isnan(value) || overflows_to_nan;
  const bool is_nan = std::isnan(actual);
  const bool are_both_nan = may_be_nan & is_nan;
  return is_within | are_both_nan | ((actual >= lowest) & (actual <= highest));
}

struct Counts {
  int64_t undecided = 0;
  int64_t evidence = 0;
};

// Counts the elements that a kernel cannot get right by writing zeros: those finite and not zero.
int64_t evidence_in(const Tensor& exact) {
  const auto count = []<class T>(std::span<const T> values, auto is_evidence) {
    return vectorized([&] {
      int64_t evidence = 0;
      for (const T& value : values) evidence += is_evidence(value) ? 1 : 0;
      return evidence;
    });
  };
  if (!is_float(exact.dtype)) {
    return with_integer_storage(exact.dtype, [&]<class T>() {
      return count(exact.as<T>(), [](T value) { return value != 0; });
    });
  }
  return with_float_storage(exact.dtype, [&]<class T>() {
    return count(exact.as<T>(), [](T stored) {
      const auto size = std::fabs(static_cast<double>(stored));
      return (size > 0) & (size < INFINITY);
    });
  });
}

template <class OnMismatch>
Counts compare_ranges(const ExpectedTensor& expected, const Tensor& actual,
                      const OnMismatch& on_mismatch) {
  const IntegerRange whole_type = range_of(actual.dtype);
  Counts counts = {expected.loose, -expected.loose};
  for (int64_t position = 0; position < actual.size(); ++position) {
    const IntegerRange range = expected.ranges[position];
    if (!range.contains(actual.integer(position))) on_mismatch(position);
    if (range.contains(whole_type.low) && range.contains(whole_type.high)) ++counts.undecided;
    if (!range.contains(0) && !range.contains(expected.exact.integer(position) / 2))
      ++counts.evidence;
  }
  return {std::min(counts.undecided, actual.size()), std::max<int64_t>(counts.evidence, 0)};
}

Differences check_properties(const Expected& expected, std::span<const Tensor> actual) {
  CheckedProperties checked = expected.check(actual);
  const int wrong = checked.broken ? 1 : 0;
  return {.decided = checked.held + wrong,
          .undecided = checked.undecided,
          .evidence = checked.held,
          .wrong = wrong,
          .error = static_cast<double>(wrong),
          .broken_property = std::move(checked.broken)};
}

// Calls `on_mismatch(position)` for each element that is not the expected one.
template <class OnMismatch>
Counts compare_tensor(const ExpectedTensor& expected, const Tensor& actual, bool is_bit_for_bit,
                      const OnMismatch& on_mismatch) {
  if (!expected.ranges.empty()) return compare_ranges(expected, actual, on_mismatch);
  const int64_t size = actual.size();
  if (expected.estimates.empty()) {
    const bool are_equal =
        std::ranges::equal(actual.as<unsigned char>(), expected.exact.as<unsigned char>());
    for (int64_t position = 0; !are_equal && position < size; ++position) {
      const double value = actual.real(position);
      const bool is_other_zero = is_bit_for_bit && value == 0 &&
                                 std::signbit(value) != std::signbit(expected.exact.real(position));
      if (is_other_zero || !are_same(actual, position, expected.exact, position))
        on_mismatch(position);
    }
    return {expected.loose, std::max<int64_t>(evidence_in(expected.exact) - expected.loose, 0)};
  }
  Counts counts;
  const FloatFormat format = format_of(actual.dtype);
  with_float_storage(actual.dtype, [&]<class Stored>() {
    const std::span<const Stored> values = actual.as<Stored>();
    const auto is_wrong = [values, estimates = expected.estimates.data()](int64_t position) {
      const bool is_right = is_allowed<Stored>(values[position], estimates[position]);
      return !is_right & (estimates[position].bound != INFINITY);
    };
    const bool has_wrong = vectorized([&, smallest = format.smallest, largest = format.largest] {
      int64_t wrong = 0;
      int64_t unbounded = 0;
      int64_t evidence = 0;
      for (int64_t position = 0; position < size; ++position) {
        const auto [value, bound] = expected.estimates[position];
        [[clang::always_inline]] wrong += is_wrong(position) ? 1 : 0;
        unbounded += bound == INFINITY ? 1 : 0;
        const bool is_far_from_zero = std::fabs(value) > 2 * (bound + smallest);
        const bool is_in_range = std::fabs(value) <= largest;
        evidence += static_cast<int64_t>(is_far_from_zero & is_in_range);
      }
      counts = {unbounded, evidence};
      return wrong > 0;
    });
    for (int64_t position = 0; has_wrong && position < size; ++position) {
      if (is_wrong(position)) on_mismatch(position);
    }
  });
  return counts;
}

// Measures the wrong elements of one output. Errors are relative to the whole output, so that an
// element which happens to cancel does not make a small rounding error look large.
class ErrorSize {
 public:
  explicit ErrorSize(const ExpectedTensor& expected) : expected_(expected) {}

  void add(int64_t position, double actual) {
    const double right = value_at(position);
    if (!std::isfinite(actual) || !std::isfinite(right)) {
      at_least_ = std::max<double>(at_least_, std::isfinite(right) ? INFINITY : 1);
      return;
    }
    // Both are halved first, since the difference of two doubles may overflow.
    half_distance_ = std::max(half_distance_, std::fabs(actual / 2 - right / 2));
    largest_actual_ = std::max(largest_actual_, std::fabs(actual));
  }

  // Returns the largest error as a fraction of the largest element, capped at 1. It is infinite if
  // the kernel gave NaN or infinity in place of a finite number.
  double share() const {
    double largest = std::max(largest_actual_, std::numeric_limits<double>::min());
    for (int64_t position = 0, size = expected_.exact.size(); position < size; ++position) {
      const double magnitude = std::fabs(value_at(position));
      if (std::isfinite(magnitude)) largest = std::max(largest, magnitude);
    }
    return std::max(at_least_, std::min(half_distance_ / largest * 2, 1.0));
  }

 private:
  double value_at(int64_t position) const {
    return expected_.estimates.empty() ? expected_.exact.real(position)
                                       : expected_.estimates[position].value;
  }

  const ExpectedTensor& expected_;
  double half_distance_ = 0;
  double largest_actual_ = 0;
  double at_least_ = 0;
};

}  // namespace

bool are_same(const Tensor& a, int64_t a_position, const Tensor& b, int64_t b_position) {
  return is_float(a.dtype) ? is_allowed<double>(a.real(a_position), {b.real(b_position), 0})
                           : a.integer(a_position) == b.integer(b_position);
}

Differences compare(const Expected& expected, std::span<const Tensor> actual) {
  if (expected.check) return check_properties(expected, actual);
  Differences differences;
  for (int output = 0; output < actual.size() && differences.wrong == 0; ++output) {
    ElementFlags allowed;
    ErrorSize error(expected.outputs[output]);
    const auto [undecided, evidence] = compare_tensor(
        expected.outputs[output], actual[output], expected.is_bit_for_bit, [&](int64_t position) {
          if (expected.also_allowed) {
            if (allowed.empty()) allowed = expected.also_allowed(actual, output);
            if (allowed[position] != 0) return;
          }
          if (differences.wrong++ == 0) differences.first_wrong = position;
          error.add(position, actual[output].real(position));
        });
    differences.output = output;
    differences.undecided += undecided;
    differences.evidence += evidence;
    if (differences.wrong > 0) differences.error = error.share();
    differences.decided += actual[output].size() - undecided;
  }
  return differences;
}

}  // namespace shapefuzz
