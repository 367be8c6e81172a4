// Formulas take numbers that already carry bounds, so that one operator can follow another.

#include <gtest/gtest.h>

#include "oracles/framework/compare.hpp"
#include "oracles/reference.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

Tensor tensor_of(const Shape& shape, const std::vector<double>& values) {
  Tensor tensor = Tensor::unset(DType::f32, shape);
  for (int64_t at = 0; at < tensor.size(); ++at) tensor.set_real(at, values[at]);
  return tensor;
}

Case case_of(Name op, const std::vector<Tensor>& inputs) {
  Case c{.op = op, .inputs = {inputs.begin(), inputs.end()}};
  find_operator(op)->check_form(c);
  return c;
}

// Runs the case's formula, perhaps with computed numbers as its first input.
Values<Real> run(const Case& c, const std::optional<Values<Real>>& first = std::nullopt) {
  const Operator& op = *find_operator(c.op);
  Inputs<Real> in(c);
  if (first) in.replace(0, *first);
  return op.formula->on_reals(c, in, op.infer(c).outputs)[0];
}

TEST(Formulas, CarryTheBoundOfOneOperatorThroughTheNext) {
  const ArithmeticScope scope(arithmetic_for(DType::f32, {}));
  // The first score is 0.3, but a kernel that adds in this order loses most of its digits.
  const Case product = case_of(
      "MatMul", {tensor_of({1, 3}, {8192.5, 0.3, -8192.5}), tensor_of({3, 2}, {1, 0, 1, 0, 1, 0})});
  const float score = 8192.5F + 0.3F - 8192.5F;
  const double share = 1 / (1 + std::exp(-double{score}));
  const Tensor right = tensor_of({1, 2}, {share, 1 - share});
  const Tensor wrong = tensor_of({1, 2}, {share + 0.02, 1 - share});

  const Values<Real> scores = run(product);
  const Case softmax = case_of("Softmax", {tabulate(right, scores).outputs[0].rounded()});
  const Expected alone = tabulate(right, run(softmax));
  const Expected chained = tabulate(right, run(softmax, scores));

  // The slope of this softmax is just below a quarter.
  EXPECT_GT(chained.outputs[0].estimates[0].bound, scores[0].bound() / 4);
  EXPECT_EQ(compare(alone, {&right, 1}).wrong, 2);
  EXPECT_EQ(compare(chained, {&right, 1}).wrong, 0);
  EXPECT_EQ(compare(chained, {&wrong, 1}).wrong, 1);
}

// Calls `visit` for each defined case of floats, in that case's arithmetic.
void for_each_float_case(const Operator& op,
                         const std::function<void(const Case&, const OracleResult&)>& visit) {
  for_each_case(Contract(op.name.str() + "(*)"), 400,
                [&](const Case& c, const OracleResult& answer) {
                  if (!answer.validity().is_defined() || !is_float(answer.types[0].dtype)) return;
                  const ArithmeticScope scope(arithmetic_for(op, c, answer.types, {}));
                  visit(c, answer);
                });
}

// A reference may answer some cases without its formula, as a scatter does where it only copies.
TEST(Formulas, AdmitWhatTheirReferencesGive) {
  for (const Operator* op : all_operators()) {
    if (!op->formula) continue;
    for_each_float_case(*op, [&](const Case& c, const OracleResult& answer) {
      const Expected expected = evaluate(*op->formula, c, answer.types);
      ASSERT_EQ(compare(expected, right_outputs(answer)).wrong, 0) << op->name.view();
    });
  }
}

// Given a first input that may be off by a hundredth, a formula must admit what it gives for an
// input that is that far off.
TEST(Formulas, AllInheritTheBoundsOfTheirInputs) {
  Random random(3);
  for (const Operator* op : all_operators()) {
    if (!op->formula) continue;
    for_each_float_case(*op, [&](const Case& c, const OracleResult& answer) {
      const Tensor& x = c.input(0);
      if (x.dtype != DType::f32 || !ValueLimits{.reals = {-100, 100}, .finite = true}.admits(x))
        return;
      Case moved = c;
      Values<Real> uncertain(x.shape);
      for (int64_t at = 0; at < x.size(); ++at) {
        // `sqrt` takes it that an operand which is not negative stays so, as a sum of squares does.
        const bool must_rise = op->name == "Sqrt" && x.real(at) >= 0 && x.real(at) < 0.01;
        const double step = must_rise || random.below(2) == 0 ? 0.009 : -0.009;
        moved.input(0).set_real(at, x.real(at) + step);
        uncertain.set(at, Real::within(x.real(at), 0.01));
      }
      const Expected exact = tabulate(answer.types[0], run(moved));
      const Buffer<Estimate>& estimates = exact.outputs[0].estimates;
      // An undecided element has no value to admit.
      if (std::ranges::count(estimates, Real::unbounded, &Estimate::bound) > 0) return;
      const Tensor y = exact.outputs[0].rounded();
      const Expected expected = tabulate(answer.types[0], run(c, uncertain));
      ASSERT_EQ(compare(expected, {&y, 1}).wrong, 0) << op->name.view() << " of " << to_text(x);
    });
  }
}

}  // namespace
}  // namespace shapefuzz
