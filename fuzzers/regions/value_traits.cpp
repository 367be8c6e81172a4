// What a rule can say about the values of one input.

#include "fuzzers/regions/traits.hpp"

namespace shapefuzz {
namespace {

template <class Test>
bool holds_any(const Tensor& tensor, const Test& test) {
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (test(tensor.real(position))) return true;
  }
  return false;
}

// A row is along the last axis.
template <class Test>
bool has_a_row_of(const Tensor& tensor, const Test& test) {
  const int64_t width = tensor.rank() == 0 ? 1 : tensor.shape.back();
  int64_t position = 0;
  bool all_so_far = true;
  return holds_any(tensor, [&](double value) {
    all_so_far = test(value) && (all_so_far || position % width == 0);
    return ++position % width == 0 && all_so_far;
  });
}

// The largest of `sign` times each value, or of the absolute values if `sign` is 0.
int64_t extreme_of(const Tensor& tensor, int sign) {
  double largest = -INFINITY;
  for (int64_t position = 0, size = tensor.size(); position < size; ++position)
    largest = std::fmax(
        largest, sign == 0 ? std::fabs(tensor.real(position)) : sign * tensor.real(position));
  return tensor.size() == 0
             ? no_value
             : (sign < 0 ? -1 : 1) *
                   static_cast<int64_t>(std::floor(std::clamp(largest, -1e18, 1e18)));
}

bool has_duplicates(const Tensor& tensor) {
  Buffer<double> values;
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (!std::isnan(tensor.real(position))) values.push_back(tensor.real(position));
  }
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) != values.end();
}

class ValueTraits {
 public:
  ValueTraits(const Contract& contract, int input, std::vector<Trait>& traits)
      : contract_(contract),
        input_(input),
        count_(std::max(contract.input_count(), contract.op().inputs.size())),
        name_(contract.input_name(input, count_).str()),
        traits_(traits) {}

  void add_all() {
    const DTypeSet dtypes = contract_.dtypes_at(input_, count_);
    if (dtypes.size() == 1 && dtypes.contains(DType::boolean)) {
      add_holds("true", "true", 4, [](double value) { return value != 0; });
      add_holds("false", "false", 4, [](double value) { return value == 0; });
      return;
    }
    add_holds("0", "0", 4, [](double value) { return value == 0; });
    add_holds("a negative value", "negative value", 4, [](double value) { return value < 0; });
    add_flag(name_ + " holds duplicates", name_ + " holds no duplicates", 6, has_duplicates);
    for (const auto& [pattern, sign] :
         {std::pair("max({})", 1), {"min({})", -1}, {"max(abs({}))", 0}}) {
      add({fmt::format(fmt::runtime(pattern), name_), Trait::Scale::amount, 6},
          [sign](const Case&, const Tensor& tensor) { return extreme_of(tensor, sign); });
    }
    if (!(dtypes & float_types).empty()) add_floats();
    if (!(dtypes & integer_types).empty()) add_positions();
  }

 private:
  template <class Read>
  void add(Trait trait, Read read) {
    trait.reads_values_of = input_;
    trait.of = [input = input_, read](const Case& c) -> int64_t {
      return c.has_input(input) ? read(c, c.input(input)) : no_value;
    };
    traits_.push_back(std::move(trait));
  }

  template <class Test>
  void add_flag(std::string presence, std::string absence, double oddness, Test test) {
    add({.name = std::move(presence), .oddness = oddness, .words = {std::move(absence)}},
        [test](const Case&, const Tensor& tensor) { return test(tensor); });
  }

  void add_holds(const char* what, const char* absence, double oddness, bool (*test)(double)) {
    add_flag(name_ + " holds " + what, name_ + " holds no " + absence, oddness,
             [test](const Tensor& tensor) { return holds_any(tensor, test); });
  }

  void add_rows(const char* what, bool (*test)(double)) {
    add_flag(fmt::format("a row of {} is all {}", name_, what),
             fmt::format("no row of {} is all {}", name_, what), 7,
             [test](const Tensor& tensor) { return has_a_row_of(tensor, test); });
  }

  void add_floats() {
    add_holds("NaN", "NaN", 3, [](double value) { return std::isnan(value); });
    add_holds("an infinity", "infinity", 4, [](double value) { return std::isinf(value); });
    add_holds("inf", "inf", 5, [](double value) { return value == INFINITY; });
    add_holds("-inf", "-inf", 5, [](double value) { return value == -INFINITY; });
    add_holds("a fraction", "fraction", 6,
              [](double value) { return std::isfinite(value) && value != std::trunc(value); });
    add_holds("a number ending in .5", "number ending in .5", 8,
              [](double value) { return std::fabs(value - std::trunc(value)) == 0.5; });
    add_flag(name_ + " holds a subnormal", name_ + " holds no subnormal", 6,
             [](const Tensor& tensor) {
               return holds_any(tensor, [&](double value) {
                 return value != 0 && std::fabs(value) < format_of(tensor.dtype).smallest_normal;
               });
             });
    add_rows("negative", [](double value) { return value < 0; });
    add_rows("0", [](double value) { return value == 0; });
    add_rows("-inf", [](double value) { return value == -INFINITY; });
  }

  // Where an index or a length lies in the range that the operator gives it.
  void add_positions() {
    const auto add_place = [&](const char* what, bool (*test)(double, IntegerRange)) {
      add({.name = name_ + " holds " + what,
           .oddness = 5,
           .words = {name_ + " does not hold " + what}},
          [&op = contract_.op(), input = input_, test](const Case& c,
                                                       const Tensor& tensor) -> int64_t {
            const auto range =
                op.infer(c).ruling.is_invalid() ? std::nullopt : op.domain_of(c, input).positions;
            return range ? holds_any(tensor, [&](double value) { return test(value, *range); })
                         : no_value;
          });
    };
    add_place("a value out of range", [](double value, IntegerRange range) {
      return value < static_cast<double>(range.low) || value > static_cast<double>(range.high);
    });
    add_place("a value above its range", [](double value, IntegerRange range) {
      return value > static_cast<double>(range.high);
    });
    add_place("a value below its range", [](double value, IntegerRange range) {
      return value < static_cast<double>(range.low);
    });
    add_place("the highest value allowed", [](double value, IntegerRange range) {
      return value == static_cast<double>(range.high);
    });
    add_place("the lowest value allowed", [](double value, IntegerRange range) {
      return value == static_cast<double>(range.low);
    });
    add_place("one past the highest value allowed", [](double value, IntegerRange range) {
      return value - 1 == static_cast<double>(range.high);
    });
  }

  const Contract& contract_;
  int input_;
  std::size_t count_;
  std::string name_;
  std::vector<Trait>& traits_;
};

}  // namespace

void add_value_traits(const Contract& contract, int input, std::vector<Trait>& traits) {
  ValueTraits(contract, input, traits).add_all();
}

}  // namespace shapefuzz
