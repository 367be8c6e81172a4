// ONNX's elementwise operators of several inputs, with NumPy's broadcasting: Add, Sub, Mul, Div,
// Mod, Pow, Min, Max, Equal, Less and Where.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw_operands(Choices& choose, Draft& draft, int count) {
  const Shape full = choose.shape();
  for (int operand = 0; operand < count; ++operand) draft.input(choose.broadcast_from(full));
}

Inferred broadcast_all(const Case& c, DType dtype) {
  std::optional<Shape> shape = Shape();
  for (const std::optional<Tensor>& input : c.inputs) {
    shape = broadcast(*shape, input->shape);
    if (!shape) return invalid("the shapes do not broadcast");
  }
  return TensorType{dtype, *shape};
}

// Calls `element(i, j)` with the positions in the first two inputs of each element of the output.
template <class Function>
Expected tabulate_pairs(const Case& c, const TensorType& type, const Function& element) {
  const Strides a = broadcast_strides(c.input(0).shape, type.shape.rank());
  const Strides b = broadcast_strides(c.input(1).shape, type.shape.rank());
  return tabulate(type,
                  [&](const Index& at) { return element(offset_of(at, a), offset_of(at, b)); });
}

template <class T>
using Operation = std::function<T(const T&, const T&)>;

template <class T>
Expected combine(const Case& c, const TensorType& type, const Operation<T>& operation) {
  const Values<T> a(c.input(0));
  const Values<T> b(c.input(1));
  return tabulate_pairs(c, type, [&](int64_t i, int64_t j) { return operation(a[i], b[j]); });
}

Operator binary(Name name) {
  return {.name = name,
          .inputs = {{"a", number_types}, {"b", number_types}},
          .draw = [](Choices& choose, Draft& draft) { draw_operands(choose, draft, 2); },
          .infer = [](const Case& c) { return broadcast_all(c, c.input(0).dtype); }};
}

template <class Function>
Operator arithmetic_operator(Name name, Function function, Domain (*domain)(const Case&, int)) {
  Operator op = binary(name);
  op.domain = domain;
  op.reference = [function](const Case& c, OutputTypes out) {
    return is_float(out[0].dtype) ? tabulate_reals(out[0], function, c.input(0), c.input(1))
                                  : combine<Whole>(c, out[0], function);
  };
  return op;
}

// Unsigned differences are defined only if the first operand is the larger.
Domain domain_of_sub(const Case& c, int input) {
  if (!is_unsigned(c.input(0).dtype)) return {};
  return {.defined = input == 0 ? RealRange{16, 255} : RealRange{0, 16}};
}

Domain domain_of_mul(const Case& c, int /*input*/) {
  if (is_float(c.input(0).dtype)) return {};
  const double root = std::sqrt(static_cast<double>(range_of(c.input(0).dtype).high));
  return {.defined = RealRange{-root, root}};
}

Domain domain_of_div(const Case& /*c*/, int input) { return {.mostly_nonzero = input == 1}; }

// Exact, but for what may be flushed to zero.
Real float_remainder(const Real& a, const Real& b) {
  if (may_be_flushed(b.value())) return Real::undecided();
  return Real::input(std::fmod(a.value(), b.value()));
}

Whole remainder_with_sign_of_divisor(const Whole& a, const Whole& b) {
  const Whole rest = a % b;
  return rest.value() != 0 && (rest.value() < 0) != (b.value() < 0) ? rest + b : rest;
}

Operator mod() {
  Operator op = binary("Mod");
  op.attributes = {integer_attribute("fmod", 0)};
  op.draw = [](Choices& choose, Draft& draft) {
    const bool needs_fmod = is_float(draft.dtype) && !draft.may_be_invalid;
    draft.attr("fmod", needs_fmod ? 1 : choose.integer(0, 1));
    draw_operands(choose, draft, 2);
  };
  op.infer = [](const Case& c) -> Inferred {
    if (is_float(c.input(0).dtype) && c.attr("fmod") == 0) return invalid("floats need fmod=1");
    Inferred inferred = broadcast_all(c, c.input(0).dtype);
    inferred.validity = inferred.validity & check_flags(c, {"fmod"});
    return inferred;
  };
  op.domain = domain_of_div;
  op.reference = [](const Case& c, OutputTypes out) {
    if (is_float(out[0].dtype)) return combine<Real>(c, out[0], float_remainder);
    return c.attr("fmod") != 0 ? combine<Whole>(c, out[0], std::modulus())
                               : combine<Whole>(c, out[0], remainder_with_sign_of_divisor);
  };
  return op;
}

// ONNX does not say how an integer power that is not a whole number is rounded.
Whole integer_power(const Whole& base, double exponent) {
  if (exponent < 0 || exponent >= 0x1p53 || exponent != std::trunc(exponent))
    return Whole::undefined();
  // Past 64, only the parity matters, or else the power has overflowed.
  const auto count = static_cast<int64_t>(exponent);
  Whole power = 1;
  for (int64_t left = std::min(count, 64 + count % 2); left > 0; --left) power *= base;
  return power;
}

Expected power(const Case& c, OutputTypes out) {
  const Tensor& exponents = c.input(1);
  if (!is_float(out[0].dtype)) {
    const Values<Whole> bases(c.input(0));
    // A float exponent may take the whole computation into f32.
    if (is_float(exponents.dtype)) {
      arithmetic.highest_integer = int64_t{1} << 24;
      arithmetic.lowest_integer = -arithmetic.highest_integer;
    }
    return tabulate_pairs(c, out[0], [&](int64_t i, int64_t j) {
      return integer_power(bases[i], exponents.real(j));
    });
  }
  if (is_float(exponents.dtype))
    return combine<Real>(c, out[0], [](const Real& x, const Real& y) { return pow(x, y); });
  // A kernel may multiply repeatedly, and each factor adds a rounding.
  return combine<Real>(c, out[0], [](const Real& x, const Real& y) {
    const Real result = pow(x, y);
    if (!std::isfinite(result.value())) return result;
    const double growth = std::expm1(std::fabs(y.value()) * arithmetic.roundoff);
    return Real::within(result.value(), result.final_bound() + growth * std::fabs(result.value()));
  });
}

Domain domain_of_pow(const Case& c, int input) {
  if (!is_float(c.input(0).dtype))
    return input == 0 ? Domain{.defined = RealRange{-10, 10}}
                      : Domain{.defined = RealRange{0, 7}, .mostly_whole = true};
  if (input == 0) return {};
  return is_float(c.input(1).dtype) ? Domain{.decidable = RealRange{-32, 32}}
                                    : Domain{.defined = RealRange{-32, 32}};
}

Operator pow_operator() {
  Operator op = binary("Pow");
  op.inputs = {{"x", float_types | index_types}, {"exponent", number_types, TypeGroup::second}};
  op.draw = [](Choices& choose, Draft& draft) {
    const Shape full = choose.shape();
    draft.input(choose.broadcast_from(full));
    draft.input_of_like_type(choose.chance(25) ? Shape() : choose.broadcast_from(full), choose);
  };
  op.domain = domain_of_pow;
  op.reference = power;
  return op;
}

template <class T>
Expected extreme_of_all(const Case& c, const TensorType& type, bool is_max) {
  Buffer<Values<T>> inputs;
  for (const std::optional<Tensor>& input : c.inputs)
    inputs.emplace_back(*input, type.shape.rank());
  return tabulate(type, [&](const Index& at) {
    T best = inputs[0][at];
    for (const Values<T>& input : inputs)
      best = is_max ? max(best, input[at]) : min(best, input[at]);
    return best;
  });
}

Operator extreme(Name name, bool is_max) {
  Operator op = binary(name);
  op.inputs = {{.name = "data", .dtypes = number_types, .variadic = true}};
  op.draw = [](Choices& choose, Draft& draft) {
    draw_operands(choose, draft, choose.one_of({2, 2, 1, 3, 5}));
  };
  op.reference = [is_max](const Case& c, OutputTypes out) {
    return with_numbers_of(out[0].dtype,
                           [&]<class T>() { return extreme_of_all<T>(c, out[0], is_max); });
  };
  op.rounds = false;
  return op;
}

template <class Holds>
Operator comparison(Name name, DTypeSet dtypes, Holds holds) {
  Operator op = binary(name);
  op.inputs = {{"a", dtypes}, {"b", dtypes}};
  op.infer = [](const Case& c) { return broadcast_all(c, DType::boolean); };
  op.reference = [holds](const Case& c, OutputTypes out) {
    const Tensor& a = c.input(0);
    const Tensor& b = c.input(1);
    const auto flushed = [](double value) { return may_be_flushed(value) ? 0 : value; };
    return tabulate_pairs(c, out[0], [&](int64_t i, int64_t j) -> AnyOf {
      if (!is_float(a.dtype)) return {holds(a.integer(i), b.integer(j))};
      const double x = a.real(i);
      const double y = b.real(j);
      return holds(x, y) == holds(flushed(x), flushed(y)) ? AnyOf{holds(x, y)}
                                                          : AnyOf{holds(x, y), {0, 1}};
    });
  };
  op.rounds = false;
  return op;
}

Operator where() {
  return {
      .name = "Where",
      .inputs = {{"condition", {DType::boolean}, TypeGroup::own},
                 {"a", all_types},
                 {"b", all_types}},
      .draw = [](Choices& choose, Draft& draft) { draw_operands(choose, draft, 3); },
      .infer = [](const Case& c) { return broadcast_all(c, c.input(1).dtype); },
      .reference =
          [](const Case& c, OutputTypes out) {
            const Values<Element> condition(c.input(0), out[0].shape.rank());
            const Values<Element> a(c.input(1), out[0].shape.rank());
            const Values<Element> b(c.input(2), out[0].shape.rank());
            return tabulate(out[0], [&](const Index& at) {
              return *condition[at].bytes != std::byte{0} ? a[at] : b[at];
            });
          },
      .rounds = false,
  };
}

const bool registered = register_operators({
    arithmetic_operator("Add", std::plus(), nullptr),
    arithmetic_operator("Sub", std::minus(), domain_of_sub),
    arithmetic_operator("Mul", std::multiplies(), domain_of_mul),
    arithmetic_operator("Div", std::divides(), domain_of_div),
    mod(),
    pow_operator(),
    extreme("Min", false),
    extreme("Max", true),
    comparison("Equal", all_types, std::equal_to()),
    comparison("Less", number_types, std::less()),
    where(),
});

}  // namespace
}  // namespace shapefuzz
