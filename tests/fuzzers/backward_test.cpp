// Backward passes: kinks, accumulation, and operators of the user's own.

#include <gmock/gmock.h>

#include <shapefuzz/shapefuzz.hpp>

#include "oracles/numbers/tape.hpp"
#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

void relu_backward(Call& call, float slope_at_zero) {
  for (int64_t i = 0; i < call["n"]; ++i) {
    const float x = call.in<float>("x")[i];
    call.out<float>("dx")[i] = call.in<float>("dy")[i] * (x > 0 ? 1 : x == 0 ? slope_at_zero : 0);
  }
}

constexpr const char* relu_signature = "Relu(x: f32[n]) -> y backward(dy) -> dx";
SHAPEFUZZ_KERNEL(slope_0, relu_signature) { relu_backward(call, 0); }
SHAPEFUZZ_KERNEL(slope_half, relu_signature) { relu_backward(call, 0.5); }
SHAPEFUZZ_KERNEL(slope_1, relu_signature) { relu_backward(call, 1); }
SHAPEFUZZ_KERNEL(slope_2, relu_signature) { relu_backward(call, 2); }

void expect_right(const std::string& kernel) {
  const Searched searched = search_here(kernel, 1500);
  EXPECT_EQ(searched.failure, "") << kernel << searched.failing_case;
  EXPECT_GT(searched.decided, searched.undecided) << kernel;
}

TEST(Backward, AdmitsAnySubgradientAtAKink) {
  for (const char* kernel : {"slope_0", "slope_half", "slope_1"}) expect_right(kernel);
  EXPECT_THAT(search_here("slope_2", 300).failure, HasSubstr("dx["));
}

void product_backward(Call& call, float error) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("dx")[i] =
        *call.in<float>("dy") * *call.in<float>("y") / call.in<float>("x")[i] * (1 + error);
}

constexpr const char* product_signature =
    "ReduceProd(x: f32[n] in 0.1..10, keepdims=0) -> y backward(dy) -> dx where 0 < n < 4";
SHAPEFUZZ_KERNEL(divides_the_product, product_signature) { product_backward(call, 0); }
SHAPEFUZZ_KERNEL(divides_it_roughly, product_signature) { product_backward(call, 1e-5F); }

TEST(Backward, AdmitsASlopeThatIsTheProductOverTheFactor) {
  expect_right("divides_the_product");
  EXPECT_THAT(search_here("divides_it_roughly", 300).failure, HasSubstr("dx["));
}

SHAPEFUZZ_KERNEL(with_optional_bias,
                 "Shift(x: f32[n], b?: f32[n]) -> y backward(dy) -> dx, db where n > 0") {
  std::copy_n(call.in<float>("dy"), call["n"], call.out<float>("dx"));
  if (call.has("b")) std::copy_n(call.in<float>("dy"), call["n"], call.out<float>("db"));
}

SHAPEFUZZ_REFERENCE(Shift) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out("y")[i] = call.has("b") ? call.in("x")[i] + call.in("b")[i] : call.in("x")[i];
}

TEST(Backward, ACaseThatLeavesAnInputOutIsNotEmpty) {
  Random random(1);
  for (int sample = 0; sample < 50; ++sample) {
    const Case c = random_case(contract_of("with_optional_bias"), random, 8).value();
    EXPECT_FALSE(run_case_here("with_optional_bias", c, Checks::single_run).is_empty);
  }
}

// The values in a row may cancel, so that the exact gradient of a weight is 0. A kernel that sums
// dy * y for the correction does not get exactly that.
TEST(Backward, KeepsTheBoundOfAGradientWhoseTermsCancel) {
  const ArithmeticScope scope({.roundoff = 0x1p-24, .largest = 1e38, .exact_limit = 0x1p24});
  Tape tape;
  const Real x = tape.variable(Real::input(0.25));
  const Real weight = exp(x);
  tape.add_gradient(weight, 3);
  tape.add_gradient(weight, -3);
  tape.sweep();
  EXPECT_EQ(tape.gradient_of(x).value(), 0);
  EXPECT_GT(tape.gradient_of(x).bound(), 3 * 0x1p-24);
}

SHAPEFUZZ_REFERENCE(ScaledSigmoid) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out("y")[i] = sigmoid(call.in("x")[i]) * call.in("w")[0];
}

void scaled_sigmoid_backward(Call& call, bool accumulates) {
  float& dw = *call.out<float>("dw");
  if (!accumulates) dw = 0;
  for (int64_t i = 0; i < call["n"]; ++i) {
    const float sigmoid = 1 / (1 + std::exp(-call.in<float>("x")[i]));
    call.out<float>("dx")[i] = call.in<float>("dy")[i] * call.in<float>("y")[i] * (1 - sigmoid);
    dw += call.in<float>("dy")[i] * sigmoid;
  }
}

constexpr const char* scaled =
    "ScaledSigmoid(x: f32[n], w: f32[]) -> y backward(dy) -> dx, dw over dw0";
SHAPEFUZZ_KERNEL(adds_to_dw, scaled) { scaled_sigmoid_backward(call, true); }
SHAPEFUZZ_KERNEL(overwrites_dw, scaled) { scaled_sigmoid_backward(call, false); }

TEST(Backward, IsDerivedFromAUsersReferenceAndAccumulatesWithOver) {
  expect_right("adds_to_dw");
  EXPECT_THAT(search_here("overwrites_dw", 300).failure, HasSubstr("dw"));
}

SHAPEFUZZ_REFERENCE(ProjectedSoftmax) {
  call.out("y").assign(call.apply("Softmax", {call.apply("MatMul", {call.in("x"), call.in("w")})}));
}

void projected_softmax_backward(Call& call, bool is_centred) {
  const float* y = call.in<float>("y");
  const float* dy = call.in<float>("dy");
  const int64_t n = call["n"];
  float centre = 0;
  for (int64_t j = 0; j < n && is_centred; ++j) centre += y[j] * dy[j];
  for (int64_t i = 0; i < call["k"]; ++i) {
    float sum = 0;
    for (int64_t j = 0; j < n; ++j) sum += y[j] * (dy[j] - centre) * call.in<float>("w")[i * n + j];
    call.out<float>("dx")[i] = sum;
  }
}

constexpr const char* projected =
    "ProjectedSoftmax(x: f32[k] in -4..4, w: f32[k, n] in -4..4) -> y: [n] backward(dy) -> dx, _";
SHAPEFUZZ_KERNEL(centres, projected) { projected_softmax_backward(call, true); }
SHAPEFUZZ_KERNEL(does_not_centre, projected) { projected_softmax_backward(call, false); }

TEST(Backward, GoesThroughTheBuiltInOperatorsOfAReference) {
  expect_right("centres");
  EXPECT_THAT(search_here("does_not_centre", 300).failure, HasSubstr("dx["));
}

}  // namespace
}  // namespace shapefuzz
