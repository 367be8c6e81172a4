// ONNX's elementwise functions of one input, and Clip.

#include <numbers>

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

template <class T, class Function>
Expected apply(const Case& c, const Function& function) {
  if constexpr (std::is_same_v<T, Real>) {
    return tabulate_reals(c.input(0), function, c.input(0));
  } else {
    const Values<T> x(c.input(0));
    return tabulate_flat(c.input(0), [&](int64_t at) { return function(x[at]); });
  }
}

Operator unary(Name name, DTypeSet dtypes) {
  return {.name = name,
          .inputs = {{"x", dtypes}},
          .draw = [](Choices& choose, Draft& draft) { draft.input(choose.shape()); },
          .infer = [](const Case& c) -> Inferred { return c.input(0); }};
}

Operator of_floats(Name name, Real (*function)(const Real&), const Domain& domain = {}) {
  Operator op = unary(name, float_types);
  op.reference = [function](const Case& c, OutputTypes) { return apply<Real>(c, function); };
  op.domain = [domain](const Case&, int) { return domain; };
  return op;
}

// One that does not round.
template <class Function>
Operator exact(Name name, DTypeSet dtypes, Function function) {
  Operator op = unary(name, dtypes);
  op.reference = [function](const Case& c, OutputTypes out) {
    return with_numbers_of(out[0].dtype, [&]<class T>() { return apply<T>(c, function); });
  };
  op.rounds = false;
  return op;
}

// Libraries give NaN or 0 for the sign of NaN, and ONNX does not say.
Real sign(const Real& x) {
  if (std::isnan(x.value())) return Real::undecided();
  return Real::within(x.value() == 0 ? 0 : std::copysign(1, x.value()),
                      may_be_flushed(x.value()) ? 1 : 0);
}
Whole sign(const Whole& x) { return std::clamp<int64_t>(x.value(), -1, 1); }

Operator leaky_relu() {
  Operator op = unary("LeakyRelu", float_types);
  op.attributes = {real_attribute("alpha", 0.01F)};
  op.draw = [](Choices& choose, Draft& draft) {
    draft.attr("alpha", double{choose.one_of({0.01F, 0.2F, 0.0F, 2.0F, -0.5F})});
    draft.input(choose.shape());
  };
  op.reference = [](const Case& c, OutputTypes) {
    const Real alpha = stored(c.real_attr("alpha"));
    return apply<Real>(c, [&](const Real& x) {
      // With no slope it is Relu, which a kernel may run instead.
      if (std::isinf(x.value()) && alpha.value() == 0) return Real::undecided();
      return x.value() < 0 ? alpha * x : x;
    });
  };
  return op;
}

// Halving may come last, so the product must not overflow before it.
Real gelu_from(const Real& x, const Real& saturating) { return x * (1 + saturating) * 0.5; }

Real gelu(const Real& x) { return gelu_from(x, erf(x * (1 / std::numbers::sqrt2))); }

// ONNX's own definition has these in f32, whatever the type.
Real f32_constant(double value) {
  return Real::within(value, value * std::max(arithmetic.roundoff, 0x1p-24));
}

Real gelu_by_tanh(const Real& x) {
  // Past this the tanh is 1 in every type, and stays so if the cube overflows.
  const Real near = max(min(x, 16), -16);
  const Real cubic = near + f32_constant(0.044715) * near * near * near;
  return gelu_from(x, tanh(f32_constant(std::sqrt(2 / std::numbers::pi)) * cubic));
}

Operator gelu_operator() {
  Operator op = unary("Gelu", float_types);
  op.attributes = {word_attribute("approximate", {"none", "tanh"})};
  op.draw = [](Choices& choose, Draft& draft) {
    draft.attr("approximate", choose.one_of<Name>({"none", "tanh"}));
    draft.input(choose.shape());
  };
  op.reference = [](const Case& c, OutputTypes) {
    return apply<Real>(c, c.text_attr("approximate") == "tanh" ? gelu_by_tanh : gelu);
  };
  return op;
}

// min(max(x, low), high), so the upper limit wins if the two cross.
template <class T>
Expected clip(const Case& c) {
  std::array<std::optional<T>, 2> limits;
  for (int side = 0; side < 2; ++side) {
    if (c.has_input(side + 1)) limits[side] = Values<T>(c.input(side + 1))[0];
  }
  const auto [low, high] = limits;
  return apply<T>(c, [&](T x) {
    if (low) x = max(x, *low);
    if (high) x = min(x, *high);
    if constexpr (std::is_same_v<T, Real>) {
      // ONNX's text makes a missing limit the largest finite number, and its reference infinity.
      const bool is_open = std::isinf(x.value()) && !(x.value() < 0 ? low : high);
      const bool has_nan_limit =
          (low && std::isnan(low->value())) || (high && std::isnan(high->value()));
      if (is_open || has_nan_limit) return Real::undecided();
    }
    return x;
  });
}

void draw_clip(Choices& choose, Draft& draft) {
  draft.input(choose.shape());
  for (const bool is_lower : {true, false}) {
    const int kind = choose.weighted({2, 3, 3});
    const int64_t limit =
        is_lower && !is_unsigned(draft.dtype) ? -choose.integer(0, 2) : choose.integer(1, 6);
    if (kind == 0) draft.leave_out();
    if (kind == 1) draft.parameter(Tensor::scalar(limit, draft.dtype));
    if (kind == 2) draft.input(draft.may_be_invalid && choose.chance(50) ? Shape{2} : Shape());
  }
}

Operator clip_operator() {
  const auto limit = [](Name name) {
    return InputDefinition{
        .name = name, .dtypes = number_types, .optional = true, .parameter = Parameter::scalar};
  };
  return {
      .name = "Clip",
      .inputs = {{"x", number_types}, limit("min"), limit("max")},
      .draw = draw_clip,
      .infer = [](const Case& c) -> Inferred {
        const Validity validity = check_scalar(c, 1) & check_scalar(c, 2);
        return validity.is_invalid() ? Inferred(validity) : Inferred(c.input(0), validity);
      },
      .reference =
          [](const Case& c, OutputTypes out) {
            return is_float(out[0].dtype) ? clip<Real>(c) : clip<Whole>(c);
          },
      .rounds = false,
  };
}

const bool registered = register_operators({
    exact("Abs", number_types, []<class T>(const T& x) { return abs(x); }),
    exact("Neg", float_types | signed_types, []<class T>(const T& x) { return -x; }),
    exact("Sign", number_types, []<class T>(const T& x) { return sign(x); }),
    exact("Relu", float_types | signed_types, []<class T>(const T& x) { return max(x, T(0)); }),
    of_floats("Floor", floor),
    of_floats("Ceil", ceil),
    of_floats("Round", round),
    of_floats("Sqrt", sqrt, {.mostly_positive = true}),
    of_floats("Reciprocal", [](const Real& x) { return 1 / x; }),
    of_floats("Exp", exp),
    of_floats("Log", log, {.mostly_positive = true}),
    of_floats("Erf", erf),
    of_floats("Tanh", tanh),
    of_floats("Sigmoid", sigmoid),
    of_floats("Softplus", softplus),
    leaky_relu(),
    gelu_operator(),
    clip_operator(),
});

}  // namespace
}  // namespace shapefuzz
