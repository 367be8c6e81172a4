// Defines the features that read one input's values, such as "has_nan(x)" and "max(x)".
// features.hpp says what a feature is.

#include <bit>

#include "fuzzers/regions/features.hpp"
#include "fuzzers/regions/reals.hpp"

namespace shapefuzz {
namespace {

using Row = std::span<const double>;

// Returns the maximum of `measure` over the tensor's rows if `sign` is 1, and the minimum if it is
// -1. A row runs along the last axis. Rows whose measure is NaN are ignored, and the result is NaN
// if no row is left.
double extreme_over_rows(const Tensor& tensor, int sign,
                         const std::function<double(Row)>& measure) {
  Buffer<double> row(tensor.rank() == 0 ? 1 : tensor.shape.back());
  double largest = NAN;
  for (int64_t position = 0, size = tensor.size(); position < size;) {
    for (double& value : row) value = tensor.real(position++);
    largest = std::fmax(largest, sign * measure(row));
  }
  return sign * largest;
}

// Returns the maximum value if `sign` is 1, the minimum if it is -1, and the maximum magnitude if
// it is 0. NaNs are ignored.
double extreme_of(const Tensor& tensor, int sign) {
  double largest = NAN;
  for (int64_t position = 0, size = tensor.size(); position < size; ++position)
    largest = std::fmax(
        largest, sign == 0 ? std::fabs(tensor.real(position)) : sign * tensor.real(position));
  return sign < 0 ? -largest : largest;
}

int64_t as_feature(double real) { return std::isnan(real) ? no_value : ordinal_of(real); }

// Returns the range of a row's values, ignoring -inf, which marks a masked element. Both ends are
// NaN if the row is wholly masked, or holds NaN or +inf, which would dominate any result.
RealRange range_of_row(Row row) {
  RealRange range = {NAN, NAN};
  for (const double value : row) {
    if (std::isnan(value) || value == INFINITY) return {NAN, NAN};
    if (value != -INFINITY) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  }
  return range;
}

// Returns the magnitude of a row's mean in standard deviations, or NaN for a constant row.
double mean_in_deviations(Row row) {
  const auto count = static_cast<double>(row.size());
  double mean = 0;
  for (const double value : row) mean += value / count;
  double variance = 0;
  for (const double value : row) variance += (value - mean) * (value - mean) / count;
  return variance > 0 ? std::fabs(mean) / std::sqrt(variance) : NAN;
}

// Returns the bits of precision needed to hold the value exactly: 1 for 4, and 3 for 5.
int significant_bits(double value) {
  if (value == 0 || !std::isfinite(value)) return 0;
  return 53 - std::countr_zero(std::bit_cast<std::uint64_t>(value) | std::uint64_t{1} << 52);
}

bool has_duplicates(const Tensor& tensor) {
  Buffer<double> values;
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (!std::isnan(tensor.real(position))) values.push_back(tensor.real(position));
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) != values.end();
}

class ValueFeatures {
 public:
  ValueFeatures(const Contract& contract, int input, std::vector<Feature>& features)
      : contract_(contract),
        input_(input),
        count_(described_inputs(contract)),
        name_(contract.input_name(input, count_).str()),
        features_(features) {}

  void add_all() {
    const DTypeSet dtypes = contract_.dtypes_at(input_, count_);
    if (dtypes.size() == 1 && dtypes.contains(DType::boolean)) {
      // A mask that selects nothing is a special case for kernels, so here a rule may also say what
      // the input lacks.
      flag_trend_ = 0;
      add_holds("has_true", "true", "true", 4, [](double value) { return value != 0; });
      add_holds("has_false", "false", "false", 4, [](double value) { return value == 0; });
      add_rows("has_false_row", "false", [](double value) { return value == 0; });
      return;
    }
    add_holds("has_zero", "0", "0", 4, [](double value) { return value == 0; });
    add_holds("has_negative", "a negative value", "negative value", 4,
              [](double value) { return value < 0; });
    add_flag("has_duplicates", name_ + " holds duplicates", name_ + " holds no duplicates", 6,
             has_duplicates);
    for (const auto& [pattern, sign] :
         {std::pair("max({})", 1), {"min({})", -1}, {"max(abs({}))", 0}}) {
      add({.key = fmt::format(fmt::runtime(pattern), name_),
           .scale = Feature::Scale::real,
           .complexity = 6,
           .trend = sign < 0 ? -1 : 1},
          [sign](const Case&, const Tensor& tensor) {
            return as_feature(extreme_of(tensor, sign));
          });
    }
    add({.key = key_of("significant_bits"),
         .scale = Feature::Scale::count,
         .complexity = 8,
         .words = {name_ + " holds a value that needs {} or more bits of precision",
                   "no value of " + name_ + " needs more than {} bits of precision"},
         .trend = 1},
        [](const Case&, const Tensor& tensor) {
          int max_bits = 0;
          for (int64_t position = 0, size = tensor.size(); position < size; ++position)
            max_bits = std::max(max_bits, significant_bits(tensor.real(position)));
          return max_bits;
        });
    add_some_row("has_row_with_tied_maximum", "a tie for its maximum",
                 [](Row row) { return std::ranges::count(row, range_of_row(row).high) > 1; });
    if (!(dtypes & all_float_types).empty()) add_floats();
    if ((dtypes & all_integer_types).empty()) return;
    add_indices();
    add_comparisons_with_symbols();
  }

 private:
  std::string key_of(const char* function) const { return fmt::format("{}({})", function, name_); }

  template <class Read>
  void add(Feature feature, const Read& read) {
    feature.reads_values_of = input_;
    feature.of = [input = input_, read](const Case& c) -> int64_t {
      return c.has_input(input) ? read(c, c.input(input)) : no_value;
    };
    features_.push_back(std::move(feature));
  }

  template <class Test>
  void add_flag(const char* key, const std::string& presence, const std::string& absence,
                double complexity, const Test& test) {
    add({.key = key_of(key),
         .complexity = complexity,
         .words = {presence, absence},
         .trend = flag_trend_},
        [test](const Case&, const Tensor& tensor) { return test(tensor); });
  }

  // Adds the flag "x holds <what>", whose negation reads "x holds no <absence>".
  void add_holds(const char* key, const char* what, const char* absence, double complexity,
                 auto test) {
    add_flag(key, name_ + " holds " + what, name_ + " holds no " + absence, complexity,
             [test](const Tensor& tensor) { return holds_any(tensor, test); });
  }

  void add_row_flag(const char* key, const std::string& presence, const std::string& absence,
                    const std::function<bool(Row)>& test) {
    add_flag(key, presence, absence, 7,
             [test](const Tensor& tensor) { return extreme_over_rows(tensor, 1, test) == 1; });
  }

  // Adds the flag "a row of x is all <what>".
  void add_rows(const char* key, const char* what, bool (*test)(double)) {
    add_row_flag(key, fmt::format("a row of {} is all {}", name_, what),
                 fmt::format("no row of {} is all {}", name_, what),
                 [test](Row row) { return std::ranges::all_of(row, test); });
  }

  // Adds the flag "a row of x has <what>".
  void add_some_row(const char* key, const char* what, bool (*test)(Row)) {
    add_row_flag(key, fmt::format("a row of {} has {}", name_, what),
                 fmt::format("no row of {} has {}", name_, what), test);
  }

  // Adds the maximum (`sign` 1) or minimum (`sign` -1) of a measure over the rows. In the two
  // formats, {0} is the input's name and {1} is the threshold.
  void add_row_measure(const char* key, int sign, const char* at_least, const char* at_most,
                       double (*measure)(Row)) {
    const auto worded = [&](const char* format) {
      return fmt::format(fmt::runtime(format), name_, "{}");
    };
    add({.key = key_of(key),
         .scale = Feature::Scale::real,
         .complexity = 7,
         .words = {worded(at_least), worded(at_most)},
         .trend = sign},
        [=](const Case&, const Tensor& tensor) {
          return as_feature(extreme_over_rows(tensor, sign, measure));
        });
  }

  // Adds the properties of a row that softmax and the normalizations are sensitive to.
  void add_row_measures() {
    add_row_measure("lowest_row_maximum", -1, "every row of {0} has a value >= {1}",
                    "a row of {0} is all <= {1}", [](Row row) { return range_of_row(row).high; });
    add_row_measure("lowest_row_magnitude", -1, "every row of abs({0}) has a value >= {1}",
                    "a row of abs({0}) is all <= {1}", [](Row row) {
                      const auto [low, high] = range_of_row(row);
                      return low == 0 && high == 0 ? NAN : std::fmax(-low, high);
                    });
    add_row_measure("widest_row_span", 1, "a row of {0} spans {1} or more",
                    "no row of {0} spans more than {1}",
                    [](Row row) { return range_of_row(row).high - range_of_row(row).low; });
    add_row_measure("furthest_row_mean", 1, "a row of {0} has a mean of {1} deviations or more",
                    "no row of {0} has a mean of more than {1} deviations", mean_in_deviations);
  }

  void add_comparisons_with_symbols() {
    const std::string maximum = "max(" + name_ + ")";
    for (const Name symbol : contract_.signature().symbols) {
      add({.key = maximum + " - " + symbol.str(),
           .scale = Feature::Scale::difference,
           .complexity = 8,
           .words = {maximum, symbol.str()}},
          [symbol](const Case& c, const Tensor& tensor) {
            return as_feature(extreme_of(tensor, 1) - static_cast<double>(*c.symbols.find(symbol)));
          });
    }
  }

  void add_floats() {
    add_holds("has_nan", "NaN", "NaN", 3, [](double value) { return std::isnan(value); });
    add_holds("has_infinity", "an infinity", "infinity", 4,
              [](double value) { return std::isinf(value); });
    add_holds("has_positive_infinity", "inf", "inf", 5,
              [](double value) { return value == INFINITY; });
    add_holds("has_negative_infinity", "-inf", "-inf", 5,
              [](double value) { return value == -INFINITY; });
    add_holds("has_fraction", "a fraction", "fraction", 6,
              [](double value) { return std::isfinite(value) && value != std::trunc(value); });
    add_holds("has_half", "a number ending in .5", "number ending in .5", 8,
              [](double value) { return std::fabs(value - std::trunc(value)) == 0.5; });
    add_flag("has_subnormal", name_ + " holds a subnormal", name_ + " holds no subnormal", 6,
             [](const Tensor& tensor) {
               return is_float(tensor.dtype) && holds_any(tensor, [&](double value) {
                        return value != 0 &&
                               std::fabs(value) < format_of(tensor.dtype).smallest_normal;
                      });
             });
    // bf16 has 8 bits of precision and f16 has 11. A value that needs exactly one more is a tie.
    add_holds("has_bf16_tie", "a value halfway between two of bf16",
              "value halfway between two of bf16", 9,
              [](double value) { return significant_bits(value) == 9; });
    add_holds("has_f16_tie", "a value halfway between two of f16",
              "value halfway between two of f16", 9,
              [](double value) { return significant_bits(value) == 12; });
    add_some_row("has_row_with_masked_start", "-inf first", [](Row row) {
      return row.front() == -INFINITY && !std::isnan(range_of_row(row).high);
    });
    add_row_measures();
    add_rows("has_negative_row", "negative", [](double value) { return value < 0; });
    add_rows("has_zero_row", "0", [](double value) { return value == 0; });
    add_rows("has_masked_row", "-inf", [](double value) { return value == -INFINITY; });
  }

  // Adds a flag that compares the input's indices with their valid ranges. It has no value in a
  // case that is invalid, or in which the input holds no indices.
  template <class Test>
  void add_index_flag(const char* key, const char* what, const Test& test) {
    add({.key = key_of(key),
         .complexity = 5,
         .words = {name_ + " holds " + what, name_ + " does not hold " + what}},
        [&op = contract_.op(), input = input_, test](const Case& c,
                                                     const Tensor& tensor) -> int64_t {
          const Domain domain =
              op.infer(c).validity.is_invalid() ? Domain() : op.domain_of(c, input);
          return domain.holds_indices() ? test(tensor, *domain.structure) : no_value;
        });
  }

  // Adds a flag that is set if `test` holds for any index and its valid range.
  void add_index_place(const char* key, const char* what, bool (*test)(int64_t, IntegerRange)) {
    add_index_flag(key, what, [test](const Tensor& tensor, const Structure& structure) {
      for (int64_t position = 0; position < tensor.size(); ++position) {
        if (test(tensor.integer(position), structure.range_at(position))) return true;
      }
      return false;
    });
  }

  void add_indices() {
    if (const TensorSpec* spec = contract_.tensor_at(input_);
        spec != nullptr && spec->offsets_total) {
      add({.key = key_of("longest_segment"),
           .scale = Feature::Scale::size,
           .complexity = 4,
           .trend = 1},
          [](const Case&, const Tensor& offsets) {
            int64_t longest = 0;
            for (int64_t at = 1; at < offsets.size(); ++at)
              longest = std::max(longest, offsets.integer(at) - offsets.integer(at - 1));
            return longest;
          });
    }
    add_index_flag(
        "has_index_out_of_range", "a value out of range",
        [](const Tensor& tensor, const Structure& structure) { return !structure.admits(tensor); });
    add_index_place("has_index_above_range", "a value above its range",
                    [](int64_t value, IntegerRange range) { return value > range.high; });
    add_index_place("has_index_below_range", "a value below its range",
                    [](int64_t value, IntegerRange range) { return value < range.low; });
    add_index_place("has_highest_index", "the highest value allowed",
                    [](int64_t value, IntegerRange range) { return value == range.high; });
    add_index_place("has_lowest_index", "the lowest value allowed",
                    [](int64_t value, IntegerRange range) { return value == range.low; });
    add_index_place("has_index_past_highest", "one past the highest value allowed",
                    [](int64_t value, IntegerRange range) {
                      return value > range.high && value - 1 == range.high;
                    });
  }

  const Contract& contract_;
  int input_;
  std::size_t count_;
  std::string name_;
  std::vector<Feature>& features_;
  int flag_trend_ = 1;
};

}  // namespace

void add_value_features(const Contract& contract, int input, std::vector<Feature>& features) {
  ValueFeatures(contract, input, features).add_all();
}

}  // namespace shapefuzz
