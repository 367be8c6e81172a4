// Real, ExactInt, and the comparison of outputs with them.

#include <gtest/gtest.h>

#include "oracles/framework/compare.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {
namespace {

constexpr double u = 0x1p-24;

class Numbers : public testing::Test {
 protected:
  Numbers() { work_in(DType::f32); }
  void work_in(DType dtype, const Declarations& declared = {}) {
    scope_.emplace(arithmetic_for(dtype, declared));
    reference_state = {};
  }
  static Real sum_of(int count, double term) {
    Real sum;
    for (int i = 0; i < count; ++i) sum += Real::input(term);
    return sum;
  }
  static Differences judge(const Real& expected, DType dtype, double actual) {
    Tensor output = Tensor::unset(dtype, {});
    output.set_real(0, actual);
    return compare(tabulate_flat(output, [&](int64_t) { return expected; }), {&output, 1});
  }

 private:
  std::optional<ArithmeticScope> scope_;
};

TEST_F(Numbers, ASumsBoundGrowsWithItsTerms) {
  EXPECT_NEAR(sum_of(101, 0.5).bound(), 100 * u * 50.5, u);
  EXPECT_NEAR((sum_of(1, 0.5) - sum_of(1, 0.5)).bound(), u, u / 100);
}

TEST_F(Numbers, IntegersAreExactUntilTheyAreScaledOrTooLarge) {
  EXPECT_EQ((sum_of(100, 3) * 2).bound(), 0);
  EXPECT_GT(sum_of(2, 0x1p24).bound(), 0);
  EXPECT_GT((sum_of(100, 3) / 100).bound(), 99 * u * 3);
  EXPECT_GT(mean(sum_of(1, 100), 100).bound(), 99 * u);
}

TEST_F(Numbers, AnOverflowIsInfinityAsAResultAndUndecidedAsAnOperand) {
  for (const DType dtype : {DType::f32, DType::f64}) {
    work_in(dtype);
    const Real huge = exp(Real::input(1000));
    EXPECT_EQ(judge(huge, dtype, INFINITY).wrong, 0);
    EXPECT_EQ(judge(huge, dtype, 3e38).wrong, 1);
    EXPECT_EQ(judge(log(huge), dtype, 0).undecided, 1);
    const Real largest = Real::input(format_of(dtype).largest);
    EXPECT_EQ(judge(largest + largest - largest, dtype, 0).undecided, 1);
    EXPECT_EQ(judge(largest + largest, dtype, INFINITY).wrong, 0);
  }
}

TEST_F(Numbers, AnOperandThatTf32RoundsToInfinityLeavesNoBound) {
  const Real largest = Real::input(format_of(DType::f32).largest);
  EXPECT_EQ(judge(largest * Real::input(0.25), DType::f32, INFINITY).wrong, 1);
  work_in(DType::f32, {.tf32 = true});
  EXPECT_EQ(judge(largest * Real::input(0.25), DType::f32, INFINITY).wrong, 0);
  EXPECT_EQ(judge(Real::input(1e38) * Real::input(0.25), DType::f32, INFINITY).wrong, 1);
}

TEST_F(Numbers, ADivisorThatMayBeZeroLeavesNoBound) {
  EXPECT_EQ((1 / (Real::input(0.5) - Real::input(0.5))).bound(), Real::unbounded);
  EXPECT_EQ(judge(1 / Real::input(-0.0), DType::f32, INFINITY).wrong, 1);
}

TEST_F(Numbers, SubnormalsMayBeFlushedUnlessTheKernelKeepsThem) {
  EXPECT_EQ(judge(sum_of(4, 0x1p-140), DType::f32, 0).wrong, 0);
  work_in(DType::f32, {.keeps_subnormals = true});
  EXPECT_EQ(judge(sum_of(4, 0x1p-140), DType::f32, 0).wrong, 1);
}

TEST_F(Numbers, DeclarationsWidenTheBound) {
  EXPECT_EQ(judge(exp(Real::input(1)), DType::f32, 2.7185).wrong, 1);
  work_in(DType::f32, {.approximate = true});
  EXPECT_EQ(judge(exp(Real::input(1)), DType::f32, 2.7185).wrong, 0);
  work_in(DType::f16);
  EXPECT_EQ(judge(sum_of(4096, 1), DType::f16, 2048).wrong, 1);
  work_in(DType::f16, {.narrow_accumulator = true});
  EXPECT_EQ(judge(sum_of(4096, 1), DType::f16, 2048).wrong, 0);
}

TEST_F(Numbers, AScopeChangesTheArithmeticOfItsOwnStepsOnly) {
  Real narrow;
  {
    const ArithmeticScope scope(also_computing_in(arithmetic(), DType::f16));
    narrow = after_several_steps(sum_of(2, 0.5));
  }
  EXPECT_NEAR(narrow.bound(), 0x1p-11, 0x1p-13);
  EXPECT_NEAR(sum_of(2, 0.5).bound(), u, u / 100);
}

TEST_F(Numbers, FunctionsThatJumpAllowForAnInexactOperand) {
  const Real near_zero = Real::within(0.001, 0.01);
  EXPECT_EQ(judge(sign(near_zero), DType::f32, -1).wrong, 0);
  EXPECT_EQ(judge(sign(Real::within(0.1, 0.01)), DType::f32, 0).wrong, 1);
  EXPECT_EQ(judge(select_by_sign(near_zero, 8 * near_zero, near_zero), DType::f32, -0.07).wrong, 0);
  EXPECT_TRUE(fmod(Real::within(2, 0.01), Real::input(1)).is_undecided());
}

// The worked examples of docs/oracles.md.
TEST_F(Numbers, TheManualsExamplesHold) {
  const Real sum = Real::input(0.5) + Real::input(-1.25) + Real::input(2.25) + Real::input(0);
  EXPECT_NEAR(sum.bound(), 8 * u, u / 100);
  EXPECT_EQ(judge(sum, DType::f32, 1.5 + 4 * 0x1p-23).wrong, 0);
  EXPECT_EQ(judge(sum, DType::f32, 1.5 + 5 * 0x1p-23).wrong, 1);
  EXPECT_NEAR((sum * Real::input(2.5)).bound(), 23.75 * u, u / 100);
  EXPECT_NEAR(exp(sum).bound(), 16 * u * std::exp(1.5), u / 100);

  work_in(DType::f16);
  const Real in_f16 = Real::input(1024) + Real::input(0.25) + Real::input(0.5);
  EXPECT_NEAR(in_f16.bound(), 1.2e-4, 1e-5);
  EXPECT_EQ(judge(in_f16, DType::f16, 1025).wrong, 0);
  EXPECT_EQ(judge(in_f16, DType::f16, 1024).wrong, 1);
  work_in(DType::f16, {.narrow_accumulator = true});
  const Real all_in_f16 = Real::input(1024) + Real::input(0.25) + Real::input(0.5);
  EXPECT_EQ(judge(all_in_f16, DType::f16, 1024).wrong, 0);
  EXPECT_EQ(judge(all_in_f16, DType::f16, 1026).wrong, 0);
  EXPECT_EQ(judge(all_in_f16, DType::f16, 1023).wrong, 1);
}

TEST_F(Numbers, AComparisonThatRoundingCouldTurnRaisesDoubt) {
  EXPECT_TRUE(Real::within(1, 0.1) < 2);
  EXPECT_FALSE(reference_state.is_in_doubt);
  EXPECT_TRUE(Real::within(1, 1.5) < 2);
  EXPECT_TRUE(reference_state.is_in_doubt);
}

TEST_F(Numbers, AProductIsUndecidedIfAnyOrderOverflows) {
  Product<Real> product;
  for (const double factor : {1e30, 1e-30, 1e30, 1e-30}) product *= Real::input(factor);
  EXPECT_EQ(product.result().final_bound(), Real::unbounded);
}

TEST_F(Numbers, AWholeSumIsUndefinedIfAnyOrderOverflows) {
  work_in(DType::i8);
  EXPECT_TRUE((ExactInt(100) + ExactInt(-100) + ExactInt(27)).is_defined());
  EXPECT_FALSE((ExactInt(100) + ExactInt(-100) + ExactInt(28)).is_defined());
  EXPECT_FALSE((-ExactInt(-128)).is_defined());
  EXPECT_FALSE((ExactInt(-128) % ExactInt(-1)).is_defined());
  EXPECT_FALSE((ExactInt(1) / ExactInt(0) * ExactInt(0)).is_defined());
  EXPECT_EQ((ExactInt(-7) / ExactInt(2)).value(), -3);
}

TEST_F(Numbers, BothEndsAreRoundedToTheOutputType) {
  const Real just_above_a_tie = Real::within(2049.01, 0.02);
  EXPECT_EQ(judge(just_above_a_tie, DType::f16, 2048).wrong, 0);
  EXPECT_EQ(judge(just_above_a_tie, DType::f16, 2050).wrong, 0);
  EXPECT_EQ(judge(Real::within(2049.1, 0.02), DType::f16, 2048).wrong, 1);
}

TEST_F(Numbers, NanMatchesOnlyNanAndZerosAreEqual) {
  EXPECT_EQ(judge(Real::input(NAN), DType::f32, -NAN).wrong, 0);
  EXPECT_EQ(judge(Real::input(NAN), DType::f32, 0).wrong, 1);
  EXPECT_EQ(judge(Real::within(0, 1e30), DType::f32, NAN).wrong, 1);
  EXPECT_EQ(judge(Real::input(0), DType::f32, -0.0).wrong, 0);
}

}  // namespace
}  // namespace shapefuzz
