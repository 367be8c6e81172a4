#include "oracles/compare.hpp"

#include <fmt/core.h>

#include "core/vectorized.hpp"

namespace shapefuzz {
namespace {

// With no branches, so that a loop of these is vectorised.
template <class Stored>
[[gnu::always_inline]] inline bool is_allowed(double actual, const Estimate& estimate) {
  const auto [value, bound] = estimate;
  const bool is_within = std::fabs(actual - value) <= bound;
  const bool are_both_nan = std::isnan(value) && std::isnan(actual);
  const bool is_above_lowest = actual >= Stored(value - bound);
  const bool is_below_highest = actual <= Stored(value + bound);
  return is_within | are_both_nan | (is_above_lowest & is_below_highest);
}

// Returns the number of undecided elements.
template <class OnMismatch>
int64_t compare_tensor(const ExpectedTensor& expected, const Tensor& actual,
                       const OnMismatch& on_mismatch) {
  const int64_t size = actual.size();
  int64_t undecided = expected.loose;
  if (!expected.estimates.empty()) {
    with_float_storage(actual.dtype, [&]<class Stored>() {
      const std::span<const Stored> values = actual.as<Stored>();
      const auto is_wrong = [values, estimates = expected.estimates.data()](int64_t position) {
        const bool is_right = is_allowed<Stored>(values[position], estimates[position]);
        return !is_right & (estimates[position].bound != INFINITY);
      };
      const bool has_wrong = vectorized([&] {
        int64_t wrong = 0;
        int64_t unbounded = 0;
        for (int64_t position = 0; position < size; ++position) {
          [[clang::always_inline]] wrong += is_wrong(position) ? 1 : 0;
          unbounded += expected.estimates[position].bound == INFINITY ? 1 : 0;
        }
        undecided = unbounded;
        return wrong > 0;
      });
      for (int64_t position = 0; has_wrong && position < size; ++position) {
        if (is_wrong(position)) on_mismatch(position);
      }
    });
  } else if (!std::ranges::equal(actual.as<unsigned char>(), expected.exact.as<unsigned char>())) {
    for (int64_t position = 0; position < size; ++position) {
      if (!are_same(actual, position, expected.exact, position)) on_mismatch(position);
    }
  }
  return undecided;
}

std::string expected_text(const ExpectedTensor& expected, int64_t position) {
  if (expected.estimates.empty()) return expected.exact.element_text(position);
  const auto [value, bound] = expected.estimates[position];
  // In f16 the nearest number can be further from the value than the bound is.
  const DType digits_of = expected.exact.dtype == DType::f64 ? DType::f64 : DType::f32;
  if (bound == 0 || !std::isfinite(round_to(expected.exact.dtype, value))) {
    return shortest_text(expected.exact.dtype, round_to(expected.exact.dtype, value));
  }
  return fmt::format("{} ± {:.2g}", shortest_text(digits_of, round_to(digits_of, value)), bound);
}

}  // namespace

bool are_same(const Tensor& a, int64_t a_position, const Tensor& b, int64_t b_position) {
  return is_float(a.dtype) ? is_allowed<double>(a.real(a_position), {b.real(b_position), 0})
                           : a.integer(a_position) == b.integer(b_position);
}

Differences compare(const Expected& expected, std::span<const Tensor> actual) {
  Differences differences;
  for (int output = 0; output < actual.size() && differences.wrong == 0; ++output) {
    Verdicts allowed;
    const int64_t undecided =
        compare_tensor(expected.outputs[output], actual[output], [&](int64_t position) {
          if (expected.also_allowed) {
            if (allowed.empty()) allowed = expected.also_allowed(actual, output);
            if (allowed[position] != 0) return;
          }
          if (differences.wrong++ == 0) differences.first_wrong = position;
        });
    differences.output = output;
    differences.undecided += undecided;
    differences.decided += actual[output].size() - undecided;
  }
  return differences;
}

std::string describe_right(int64_t decided, int64_t undecided) {
  return fmt::format("{} element{} right{}", decided, decided == 1 ? "" : "s",
                     undecided == 0 ? "" : fmt::format(", {} undecided", undecided));
}

std::string describe_wrong(int64_t wrong, int64_t all) {
  return fmt::format("{} of {} {} wrong", wrong, all, wrong == 1 ? "is" : "are");
}

std::string describe_element(std::string_view name, const Shape& shape, int64_t position) {
  return std::string(name) + (shape.rank() == 0 ? "" : to_text(index_at(position, shape)));
}

std::string describe(const Differences& differences, const Expected& expected,
                     std::span<const Tensor> actual, std::string_view name) {
  const Tensor& output = actual[differences.output];
  const int64_t position = differences.first_wrong;
  return fmt::format("{} is {}, expected {}; {}", describe_element(name, output.shape, position),
                     output.element_text(position),
                     expected_text(expected.outputs[differences.output], position),
                     describe_wrong(differences.wrong, output.size()));
}

}  // namespace shapefuzz
