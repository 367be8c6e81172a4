// ONNX Pow: x to the power `exponent`, with NumPy's broadcasting. The exponent has a type of its
// own.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape full = choose.shape();
  draft.input(choose.broadcast_from(full));
  draft.input_of_like_type(choose.chance(25) ? Shape() : choose.broadcast_from(full), choose);
}

Domain domain(const Case& c, int input) {
  if (!is_float(c.input(0).dtype))
    return input == 0 ? Domain{.defined = RealRange{-10, 10}}
                      : Domain{.defined = RealRange{0, 7}, .mostly_whole = true};
  if (input == 0) return {};
  return is_float(c.input(1).dtype) ? Domain{.decidable = RealRange{-32, 32}}
                                    : Domain{.defined = RealRange{-32, 32}};
}

// A float exponent may take a power of integers into f32, which is exact only up to 2^24.
Arithmetic arithmetic_of(const Case& c, Arithmetic usual) {
  if (!is_float(c.input(0).dtype) && is_float(c.input(1).dtype)) {
    usual.highest_integer = int64_t{1} << 24;
    usual.lowest_integer = -usual.highest_integer;
  }
  return usual;
}

// Raises an integer to a power. A negative or fractional exponent gives undefined, since ONNX does
// not say how the result is rounded.
ExactInt integer_power(const ExactInt& base, double exponent) {
  if (exponent < 0 || exponent >= 0x1p53 || exponent != std::trunc(exponent))
    return ExactInt::undefined();
  // Past an exponent of 64, any base but -1, 0 and 1 has overflowed, so only the parity matters.
  const auto count = static_cast<int64_t>(exponent);
  ExactInt power = 1;
  for (int64_t left = std::min(count, 64 + count % 2); left > 0; --left) power *= base;
  return power;
}

template <class T>
auto power_at(const Case& c, const Inputs<T>& in) {
  return [&in, has_float_exponent = is_float(c.input(1).dtype)](const Index& at) {
    return has_float_exponent ? pow(in[0][at], in[1][at])
                              : pow_by_multiplying(in[0][at], in[1][at]);
  };
}

auto power_at(const Case& c, const Inputs<ExactInt>& in) {
  // A float exponent cannot be read as an ExactInt, so it comes from the case.
  return [&in, reals = Values<Real>(c.input(1)),
          has_float_exponent = is_float(c.input(1).dtype)](const Index& at) {
    return integer_power(
        in[0][at], has_float_exponent ? reals[at].value() : static_cast<double>(in[1][at].value()));
  };
}

Operator pow_operator() {
  const auto element_of = [](const Case& c, const auto& in) { return power_at(c, in); };
  Operator op = with_elements(element_of, binary_operator("Pow", number_types));
  op.inputs = {{"x", float_types | index_types}, {"exponent", number_types, TypeGroup::second}};
  op.draw = draw;
  op.domain = domain;
  op.arithmetic = arithmetic_of;
  return op;
}

const bool registered = register_operator(pow_operator());

}  // namespace
}  // namespace shapefuzz
