#include "fuzzers/execution/kernel_reference.hpp"

#include <cfenv>

#include "fuzzers/generate/edits.hpp"
#include "oracles/custom/own_operator.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// Inputs are perturbed in two ways. A jitter moves each float by a few ULPs, to imitate rounding. A
// shift moves it further, to find out which output elements are close to a rounding tie.
constexpr int jitter_pairs = 16;
constexpr int max_jitter_ulps = 4;
// A correct kernel may differ from the reference by this many times the movement that was measured.
constexpr double margin = 8;
// A shift is far larger than a rounding error, and far smaller than one step of an 8-bit result. It
// also has an absolute part, so that it affects a small value that is added to a constant.
constexpr int shift_pairs = 8;
constexpr double relative_shift = 0x1p-12;
constexpr double absolute_shift = 0x1p-20;
// A float that moves by more than this share of itself has been rounded to 8 bits or fewer.
constexpr double smallest_step = 0x1p-9;
// Beyond these, squares and products may overflow or underflow in one kernel and not in the other.
constexpr double smallest_moderate = 0x1p-30;
constexpr double largest_moderate = 0x1p30;

// Runs a kernel under a given floating-point rounding mode.
class RoundingBackend final : public Backend {
 public:
  RoundingBackend(CallFunction kernel, int rounding) : kernel_(kernel), rounding_(rounding) {}

  void run(Call& call) override {
    std::fesetround(rounding_);
    kernel_(call);
  }

 private:
  CallFunction kernel_;
  int rounding_;
};

// The sizes and magnitudes of a case that its error bound depends on.
struct Scale {
  // No sum can have more terms than this, unless it runs over several axes of a large output.
  double terms = 1;
  double largest_input = 1;
  bool is_moderate = true;
  bool is_finite = true;
};

Scale scale_of(const Case& c, OutputTypes types) {
  Scale scale;
  int64_t min_outputs = max_elements;
  for (const TensorType& type : types)
    min_outputs = std::clamp<int64_t>(type.shape.elements(), 1, min_outputs);
  for (const std::optional<Tensor>& input : c.inputs) {
    if (!input) continue;
    int64_t terms = input->size() / min_outputs;
    for (const int64_t dim : input->shape) terms = std::max(terms, dim);
    scale.terms = std::max(scale.terms, static_cast<double>(terms));
    for (int64_t position = 0; is_float(input->dtype) && position < input->size(); ++position) {
      const double size = std::fabs(input->real(position));
      scale.is_finite &= std::isfinite(size);
      if (size == 0 || !std::isfinite(size)) continue;
      scale.largest_input = std::max(scale.largest_input, size);
      scale.is_moderate &= size >= smallest_moderate && size <= largest_moderate;
    }
  }
  return scale;
}

Case jittered(const Contract& contract, const Case& c, int number) {
  // Each odd-numbered jitter is the opposite of the one before, so that a tie is broken both ways.
  Random random(number / 2);
  Case edited = c;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || !float_types.contains(c.input(input).dtype)) continue;
    const double ulp =
        2 * format_of(c.input(input).dtype).unit_roundoff * (number % 2 == 0 ? 1 : -1);
    const int max_ulps = is_narrow_float(c.input(input).dtype) ? 1 : max_jitter_ulps;
    edit_values(contract, edited, input, [&](double value, int64_t) {
      return value * (1 + ulp * static_cast<double>(random.between(-max_ulps, max_ulps)));
    });
  }
  return edited;
}

// Returns the case with shifted inputs. Shifts 0 and 1 move every value up and down respectively.
// Integers are moved only in the first input, since other integer inputs are most likely indices or
// zero points.
Case shifted(const Contract& contract, const Case& c, int number, double largest_input) {
  Random random(number / 2);
  const auto direction = [&] {
    return (number < 2 || random.chance(50)) == (number % 2 == 0) ? 1 : -1;
  };
  Case edited = c;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!c.has_input(input) || (input > 0 && !float_types.contains(c.input(input).dtype))) continue;
    const DType dtype = c.input(input).dtype;
    const auto distance = [&](double value) {
      if (!is_float(dtype)) return 1.0;
      const double relative = std::max(relative_shift, 2 * format_of(dtype).unit_roundoff);
      if (!std::isfinite(value)) return 0.0;
      // The sizes vary, or a value and its scale could move together and leave their ratio as it
      // was.
      return (1 + random.uniform()) *
             (relative * std::fabs(value) + absolute_shift * largest_input);
    };
    edit_values(contract, edited, input, [&](double value, int64_t) {
      const int sign = direction();
      return value + sign * distance(value);
    });
  }
  return edited;
}

// How far apart two elements are. It is infinite if only one is NaN.
double distance_at(const Tensor& a, const Tensor& b, int64_t position) {
  const double first = a.real(position);
  const double second = b.real(position);
  if (first == second || (std::isnan(first) && std::isnan(second))) return 0;
  return std::isnan(first - second) ? INFINITY : std::fabs(first - second);
}

// Whether two elements differ as neighbouring levels of a quantizer do.
bool is_step(const Tensor& a, const Tensor& b, int64_t position) {
  if (!is_float(a.dtype)) return true;
  const double share = std::max(smallest_step, margin * format_of(a.dtype).unit_roundoff);
  return distance_at(a, b, position) > share * std::fabs(a.real(position));
}

}  // namespace

KernelReference::Run KernelReference::run(CallFunction kernel, const Case& c, OutputTypes types,
                                          int rounding) {
  RoundingBackend backend(kernel, rounding);
  const OracleResult outline{.types = {types.begin(), types.end()}};
  const CallEnding ending = call_.run({c_target_of({.backend = &backend})}, c, outline, nan_poison);
  switch (ending.how) {
    case CallEnding::How::returned: return {.outputs = call_.read_outputs()};
    case CallEnding::How::rejected: return {invalid("the reference kernel refuses it")};
    case CallEnding::How::declined: return {out_of_contract("the reference kernel declines it")};
    case CallEnding::How::failed:
      throw Fault{{ending.kind, "in the reference kernel: " + ending.message}};
  }
}

KernelReference::Spread KernelReference::measure(CallFunction kernel, const Case& c,
                                                 OutputTypes types, const Buffer<Tensor>& outputs) {
  Spread spread;
  for (const Tensor& output : outputs) spread.emplace_back(output.size(), 0);
  const auto for_each_element = [&](const Run& other, const auto& visit) {
    for (std::size_t index = 0; index < other.outputs.size(); ++index) {
      for (int64_t position = 0; position < outputs[index].size(); ++position)
        visit(index, position, distance_at(outputs[index], other.outputs[index], position));
    }
  };
  const auto widen = [&](std::size_t index, int64_t position, double moved, double factor) {
    double& widest = spread[index][position];
    widest = std::max(widest, moved * (is_float(types[index].dtype) ? factor : 1));
  };

  const Scale scale = scale_of(c, types);
  Spread sensitivity = spread;
  for (int number = 0; number < 2 * shift_pairs; ++number) {
    for_each_element(
        run(kernel, shifted(contract_, c, number, scale.largest_input), types, FE_TONEAREST),
        [&](std::size_t index, int64_t position, double moved) {
          sensitivity[index][position] += moved;
        });
  }

  const DType dtype = narrowest_float(c, types);
  const bool is_wide_inside = is_narrow_float(dtype) && !contract_.declared().narrow_accumulator;
  const double sums = scale.terms * (is_wide_inside ? 0x1p-24 / format_of(dtype).unit_roundoff : 1);
  const double factor = is_wide_inside ? 2 : margin;
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const Run other = run(kernel, c, types, rounding);
    for_each_element(other, [&](std::size_t index, int64_t position, double moved) {
      // The rounding mode also turns nearbyint into ceil or floor, which is not a rounding error.
      // An element that no shift moves is far from a tie, so a whole step here has that cause,
      // and is ignored.
      if (sensitivity[index][position] > 0 ||
          !is_step(outputs[index], other.outputs[index], position))
        widen(index, position, moved, factor);
    });
  }
  for (int number = 0; number < 2 * jitter_pairs; ++number) {
    for_each_element(run(kernel, jittered(contract_, c, number), types, FE_TONEAREST),
                     [&](std::size_t index, int64_t position, double moved) {
                       widen(index, position, moved, std::max(factor, sums));
                     });
  }
  return spread;
}

Expected KernelReference::answer(CallFunction kernel, const Case& c, OutputTypes types,
                                 Bound bound) {
  Run first = run(kernel, c, types, FE_TONEAREST);
  if (!first.validity.is_defined()) return first.validity;
  if (contract_.declared().exact) {
    Expected same;
    for (Tensor& output : first.outputs) same.outputs.push_back({std::move(output)});
    same.is_bit_for_bit = true;
    return same;
  }
  const Scale scale = scale_of(c, types);
  const bool has_floats =
      std::ranges::any_of(types, [](const TensorType& type) { return is_float(type.dtype); });
  if (!scale.is_moderate && !has_floats)
    return unspecified("its values are too large or small to compare two kernels on");
  // An output that is NaN or infinite even when the inputs are made finite has overflowed, or is
  // 0 / 0. Two correct kernels may differ there, so it is left undecided.
  const Buffer<Tensor> without_specials =
      scale.is_finite
          ? first.outputs
          : run(kernel, with_floats_edited(contract_, c, made_finite), types, FE_TONEAREST).outputs;
  const Spread spread =
      bound == Bound::measured ? measure(kernel, c, types, first.outputs) : Spread();

  const Arithmetic rounding = arithmetic_for(narrowest_float(c, types), contract_.declared());
  const double relative = (scale.terms + 16) * rounding.roundoff + 4 * rounding.storage_roundoff +
                          rounding.approximation + rounding.operand_roundoff;
  const double absolute = std::max({16 * rounding.roundoff, rounding.approximation,
                                    scale.terms * rounding.operand_roundoff}) *
                              scale.largest_input * scale.largest_input +
                          rounding.storage_underflow;
  Expected expected;
  for (std::size_t index = 0; index < types.size(); ++index) {
    ExpectedTensor& output =
        expected.outputs.emplace_back(ExpectedTensor{std::move(first.outputs[index])});
    if (!is_float(types[index].dtype) && !scale.is_moderate) {
      output.loose = output.exact.size();
    } else if (!is_float(types[index].dtype) && !spread.empty()) {
      output.loose = std::ranges::count_if(spread[index], [](double moved) { return moved > 0; });
    }
    for (int64_t position = 0; is_float(types[index].dtype) && position < output.exact.size();
         ++position) {
      const double value = output.exact.real(position);
      const bool is_decided = scale.is_moderate && !without_specials.empty() &&
                              std::isfinite(without_specials[index].real(position));
      const double unmeasured = std::isfinite(value) ? relative * std::fabs(value) + absolute : 0;
      output.estimates.push_back(
          {value,
           !is_decided ? INFINITY : unmeasured + (spread.empty() ? 0 : spread[index][position])});
    }
  }
  if (bound == Bound::measured &&
      !std::ranges::all_of(types, [](const TensorType& type) { return is_float(type.dtype); })) {
    expected.also_allowed = [spread, outputs = expected.outputs, scale](
                                std::span<const Tensor> actual, int index) {
      ElementFlags allowed(actual[index].size(), 0);
      for (int64_t position = 0; !is_float(actual[index].dtype) && position < allowed.size();
           ++position) {
        const double moved = spread[index][position];
        const double apart =
            std::fabs(actual[index].real(position) - outputs[index].exact.real(position));
        allowed[position] = !scale.is_moderate || (moved > 0 && apart <= moved);
      }
      return allowed;
    };
  }
  return expected;
}

}  // namespace shapefuzz
