// This pass simplifies input values, towards zeros, ones and numbers with few digits. It edits
// whole tensors first, then runs of elements, and then single elements.

#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

// At most this many elements of a tensor are simplified one by one, since each takes several runs
// of the kernel.
constexpr int64_t max_single_elements = 64;
// clear_runs() gives up after this many unsuccessful attempts on one tensor.
constexpr int max_failed_runs = 128;

// Scores a value; lower is simpler. The constants only produce this order: 0, -0, integers up to 8,
// other multiples of 1/8 up to 8, integers up to 1000, other finite numbers (by their digits and
// exponent), infinity, NaN. A negative value scores just above its magnitude.
double complexity_of(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? 3000 : 2900 + (value < 0 ? 1 : 0);
  if (value == 0) return std::signbit(value) ? 0.5 : 0;
  const double size = std::fabs(value);
  const double sign = value < 0 ? 0.25 : 0;
  if (size <= 1000 && size == std::trunc(size))
    return std::log2(size) + 1 + sign + (is_simple_value(value) ? 0 : 20);
  if (is_simple_value(value)) return 10 + size / 8 + sign;
  const auto digits =
      static_cast<double>(shortest_text(DType::f32, round_to(DType::f32, size)).size());
  return 40 + 4 * digits + std::fabs(std::log2(size)) + sign;
}

double complexity_of(const Tensor& tensor) {
  double total = 0;
  for (int64_t position = 0; position < tensor.size(); ++position) {
    const double value = tensor.real(position);
    // Counting digits is slow, so in a large tensor every value that is neither whole nor simple
    // gets the same score.
    total += tensor.size() > max_single_elements && std::isfinite(value) &&
                     value != std::trunc(value) && !is_simple_value(value)
                 ? 100
                 : complexity_of(value);
  }
  return total;
}

// Tries the candidate only if it lowers the total score, so that value edits cannot cycle.
bool attempt_if_simpler(Shrinker& shrinker, Case candidate) {
  double change = 0;
  for (std::size_t input = 0; input < candidate.inputs.size(); ++input) {
    if (!candidate.has_input(input) || candidate.input(input) == shrinker.best().input(input))
      continue;
    change += complexity_of(candidate.input(input)) - complexity_of(shrinker.best().input(input));
  }
  return change < 0 && shrinker.attempt(std::move(candidate));
}

bool attempt_edit(Shrinker& shrinker, int input, const ValueEdit& edit) {
  if (shrinker.is_out_of_time()) return false;
  Case candidate = shrinker.best();
  edit_values(shrinker.contract, candidate, input, edit);
  return attempt_if_simpler(shrinker, std::move(candidate));
}

// Rounds to a number of significant decimal digits.
double to_digits(double value, int digits) {
  if (!std::isfinite(value) || value == 0) return value;
  const double unit = std::pow(10, std::floor(std::log10(std::fabs(value))) + 1 - digits);
  return unit == 0 ? value : std::round(value / unit) * unit;
}

void simplify_whole(Shrinker& shrinker, int input) {
  for (const ValueEdit& edit : simplifying_edits()) attempt_edit(shrinker, input, edit);
  attempt_edit(shrinker, input, made_finite);
  attempt_edit(shrinker, input, [](double value, int64_t) { return std::fabs(value); });
  const Tensor& tensor = shrinker.best().input(input);
  if (tensor.size() > 0)
    attempt_edit(shrinker, input, [first = tensor.real(0)](double, int64_t) { return first; });
  for (const int digits : {1, 2, 4}) {
    if (attempt_edit(shrinker, input,
                     [&](double value, int64_t) { return to_digits(value, digits); }))
      break;
  }
}

// Sets runs of elements to zero: halves of the tensor, then quarters, and so on.
void clear_runs(Shrinker& shrinker, int input) {
  const int64_t size = shrinker.best().input(input).size();
  int misses = 0;
  for (int64_t run = (size + 1) / 2; run > 1 && misses < max_failed_runs; run = (run + 1) / 2) {
    for (int64_t first = 0; first < size && misses < max_failed_runs; first += run) {
      const int64_t last = std::min(first + run, size);
      const Tensor& tensor = shrinker.best().input(input);
      if (std::all_of(tensor.element(first), tensor.element(last),
                      [](std::byte bits) { return bits == std::byte{0}; }))
        continue;
      if (!attempt_edit(shrinker, input, [&](double value, int64_t at) {
            return at >= first && at < last ? 0 : value;
          }))
        ++misses;
    }
  }
}

// Tries a few simple replacements for one element, and then searches for the smallest magnitude
// that still fails. A very large value is searched by powers of ten.
void simplify_element(Shrinker& shrinker, int input, int64_t position) {
  const auto attempt = [&](double simpler) {
    return attempt_edit(shrinker, input,
                        [&](double value, int64_t at) { return at == position ? simpler : value; });
  };
  const double value = shrinker.best().input(input).real(position);
  for (const double simpler : {0.0, 1.0, -1.0, 2.0, 0.5, std::fabs(value), std::round(value),
                               to_digits(value, 1), to_digits(value, 2), to_digits(value, 4)}) {
    if (attempt(simpler)) break;
  }
  const double rest = shrinker.best().input(input).real(position);
  if (std::fabs(rest) <= 2 || !std::isfinite(rest)) return;
  if (std::fabs(rest) > 1e6) {
    lower(std::lround(std::log10(std::fabs(rest))), false,
          [&](int64_t power) { return attempt(std::copysign(std::pow(10, power), rest)); });
  } else {
    lower(std::lround(std::fabs(rest)), false,
          [&](int64_t size) { return attempt(std::copysign(static_cast<double>(size), rest)); });
  }
}

// If exactly one element is not zero, moves it to the front. The shape pass can then cut off
// everything after it.
void move_lone_element_to_front(Shrinker& shrinker, int input) {
  const Tensor& tensor = shrinker.best().input(input);
  Buffer<int64_t> nonzero;
  for (int64_t position = 0; position < tensor.size() && nonzero.size() < 2; ++position) {
    if (tensor.real(position) != 0) nonzero.push_back(position);
  }
  if (nonzero.size() != 1 || nonzero[0] == 0) return;
  Case moved = shrinker.best();
  moved.input(input).copy_element(0, tensor, nonzero[0]);
  moved.input(input).set_integer(nonzero[0], 0);
  shrinker.attempt(std::move(moved));
}

void simplify_elements(Shrinker& shrinker, int input) {
  int64_t left = max_single_elements;
  const int64_t size = shrinker.best().input(input).size();
  if (size > max_single_elements && shrinker.best().input(input).is_uniform()) return;
  clear_runs(shrinker, input);
  for (int64_t position = 0; position < size && left > 0 && !shrinker.is_out_of_time();
       ++position) {
    if (complexity_of(shrinker.best().input(input).real(position)) == 0) continue;
    --left;
    simplify_element(shrinker, input, position);
  }
  move_lone_element_to_front(shrinker, input);
}

}  // namespace

void shrink_values(Shrinker& shrinker, bool thorough) {
  for (const ValueEdit& edit : simplifying_edits()) {
    if (shrinker.is_out_of_time()) return;
    attempt_if_simpler(shrinker, with_floats_edited(shrinker.contract, shrinker.best(), edit));
  }
  for (int input = 0; input < shrinker.best().inputs.size(); ++input) {
    if (!shrinker.best().has_input(input) || shrinker.contract.tensor_at(input) == nullptr ||
        shrinker.contract.is_computed(input))
      continue;
    simplify_whole(shrinker, input);
    if (thorough) simplify_elements(shrinker, input);
  }
}

}  // namespace shapefuzz
