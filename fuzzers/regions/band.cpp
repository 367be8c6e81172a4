#include "fuzzers/regions/band.hpp"

#include <cstdio>

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/regions/plain_data.hpp"
#include "fuzzers/regions/reals.hpp"

namespace shapefuzz {
namespace {

// Each bisection runs the kernel, and a rule is easier to read with few digits.
constexpr int max_bisections = 12;
constexpr int max_limit_digits = 4;
// Rounding lets some values inside a band pass by luck, so it takes several passes in a row to end
// it.
constexpr int passes_that_end_a_band = 3;

struct ElementPosition {
  int input;
  int64_t position;
};

// Finds the only element that is neither 0 nor 1. Shrinking has simplified all the elements that it
// could to those values, so this is the one that the failure needs.
std::optional<ElementPosition> only_nontrivial_element(const Contract& contract, const Case& c) {
  std::optional<ElementPosition> found;
  for (int input = 0; input < c.inputs.size(); ++input) {
    for (int64_t at = 0; is_data(contract, c, input) && at < c.input(input).size(); ++at) {
      const double value = c.input(input).real(at);
      if (value == 0 || value == 1) continue;
      if (found || !std::isfinite(value)) return std::nullopt;
      found = {input, at};
    }
  }
  return found;
}

// Returns the last magnitude that fails on the way from `start` to `limit`, as a round number. It
// takes growing steps until the case passes, and then bisects.
double boundary_of(double start, double limit, const std::function<bool(double)>& fails) {
  double inside = start;
  std::optional<double> outside;
  double next = start;
  int passes = 0;
  for (double factor = 1.02; next != limit && passes < passes_that_end_a_band;
       factor = std::pow(factor, 1.5)) {
    next = limit > start ? std::min(next * factor, limit) : std::max(next / factor, limit);
    if (fails(next)) {
      inside = next;
      outside.reset();
      passes = 0;
    } else if (passes++ == 0) {
      outside = next;
    }
  }
  if (!outside) return roundest_real_between(inside * (limit > 1 ? 1.1 : 0.5), inside);
  for (int step = 0; step < max_bisections; ++step) {
    const double middle = roundest_real_between(*outside, std::nextafter(inside, *outside));
    if (significant_digits(middle) > max_limit_digits) break;
    (fails(middle) ? inside : *outside) = middle;
  }
  return roundest_real_between(*outside, inside);
}

Feature band(const std::string& subject, int input, RealRange range, bool is_of_magnitudes) {
  const std::string ends = fmt::format("{} to {}", range.low, range.high);
  const auto of = [=](const Case& c) -> int64_t {
    if (!c.has_input(input)) return no_value;
    return holds_any(c.input(input), [&](double value) {
      if (is_of_magnitudes) value = std::fabs(value);
      return value >= range.low && value <= range.high;
    });
  };
  return {
      .key = fmt::format("has_value_between({}, {}, {})", subject, range.low, range.high),
      .complexity = 9,
      .of = of,
      .words = {subject + " holds a value from " + ends, subject + " holds no value from " + ends},
      .reads_values_of = input,
      .trend = 1};
}

}  // namespace

std::optional<Feature> find_band(const Contract& contract, const Case& smallest,
                                 const std::function<bool(const Case&)>& fails) {
  const std::optional<ElementPosition> element = only_nontrivial_element(contract, smallest);
  if (!element || !is_float(smallest.input(element->input).dtype)) return std::nullopt;
  const Tensor& tensor = smallest.input(element->input);
  const double start = tensor.real(element->position);
  const auto fails_with = [&](double value) {
    Case c = smallest;
    edit_values(contract, c, element->input,
                [&](double old, int64_t at) { return at == element->position ? value : old; });
    return fails(c);
  };
  const auto boundary_towards = [&](double limit) {
    return boundary_of(std::fabs(start), limit,
                       [&](double size) { return fails_with(std::copysign(size, start)); });
  };
  const FloatFormat format = format_of(tensor.dtype);
  const RealRange sizes = {boundary_towards(format.smallest), boundary_towards(format.largest)};
  const std::string name = contract.input_name(element->input, smallest.inputs.size()).str();
  if (fails_with(-start)) return band("abs(" + name + ")", element->input, sizes, true);
  return band(name, element->input, start > 0 ? sizes : RealRange{-sizes.high, -sizes.low}, false);
}

std::optional<Feature> band_from_key(const std::vector<Feature>& features, const std::string& key,
                                     double margin) {
  std::array<char, 256> text{};
  RealRange range;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): an end may be infinite.
  if (std::sscanf(key.c_str(), "has_value_between(%255[^,], %lf, %lf)", text.data(), &range.low,
                  &range.high) != 3)
    return std::nullopt;
  const std::string subject = text.data();
  const auto maximum = std::ranges::find(features, "max(" + subject + ")", &Feature::key);
  if (maximum == features.end()) return std::nullopt;
  const double factor = range.low > 0 ? margin : 1 / margin;
  return band(subject, maximum->reads_values_of, {range.low / factor, range.high * factor},
              subject.starts_with("abs("));
}

}  // namespace shapefuzz
