// A stated accuracy admits errors up to it, and no larger ones.

#include <gmock/gmock.h>

#include <shapefuzz/shapefuzz.hpp>

#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

void scaled_copy(Call& call, float factor, float offset = 0) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = -call.in<float>("x")[i] * factor + offset;
}

#define NEG "Neg(x: f32[n] in -100..100) -> y with "
SHAPEFUZZ_KERNEL(ulp_within, NEG "error(ulp=64)") { scaled_copy(call, 1 + 31 * 0x1p-23F); }
SHAPEFUZZ_KERNEL(ulp_beyond, NEG "error(ulp=64)") { scaled_copy(call, 1 + 70 * 0x1p-23F); }
SHAPEFUZZ_KERNEL(rel_within, NEG "error(rel=1e-3)") { scaled_copy(call, 1.0009F); }
SHAPEFUZZ_KERNEL(rel_beyond, NEG "error(rel=1e-3)") { scaled_copy(call, 1.0011F); }
SHAPEFUZZ_KERNEL(abs_within, NEG "error(abs=1e-3)") { scaled_copy(call, 1, 0.0009F); }
SHAPEFUZZ_KERNEL(abs_beyond, NEG "error(abs=1e-3)") { scaled_copy(call, 1, 0.0011F); }

void shifted(Call& call, int steps) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out<int>("y")[i] = steps - call.in<int>("x")[i];
}

SHAPEFUZZ_KERNEL(steps_within, "Neg(x: i32[n] in -100..100) -> y with error(steps=2)") {
  shifted(call, -2);
}
SHAPEFUZZ_KERNEL(steps_beyond, "Neg(x: i32[n] in -100..100) -> y with error(steps=2)") {
  shifted(call, 3);
}

TEST(StatedError, IsALimit) {
  for (const std::string kind : {"ulp", "rel", "abs", "steps"}) {
    const Searched within = search_here(kind + "_within", 300);
    EXPECT_EQ(within.failure, "") << within.failing_case;
    EXPECT_GT(within.decided, within.undecided);
    EXPECT_THAT(search_here(kind + "_beyond", 300).failure, HasSubstr("y[")) << kind;
  }
}

SHAPEFUZZ_REFERENCE(NormAndQuantize) {
  const auto sum = call.apply("Add", {call.in("x"), call.in("residual")});
  const auto normed = call.apply("RMSNormalization", {sum, call.in("w")}, {{"epsilon", 1e-6}});
  call.out("q").assign(
      call.apply("QuantizeLinear", {normed, call.in("scale")}, {{"output_dtype", DType::i8}}));
}

void norm_and_quantize(Call& call, float epsilon, float (*round)(float)) {
  const int64_t n = call["n"];
  const auto sum = [&](int64_t i) {
    return call.in<float>("x")[i] + call.in<float>("residual")[i];
  };
  float squares = 0;
  for (int64_t i = 0; i < n; ++i) squares += sum(i) * sum(i);
  const float factor =
      1 / (std::sqrt(squares / static_cast<float>(n) + epsilon) * *call.in<float>("scale"));
  for (int64_t i = 0; i < n; ++i) {
    const float steps = round(sum(i) * factor * call.in<float>("w")[i]);
    call.out<std::int8_t>("q")[i] =
        static_cast<std::int8_t>(std::fmin(std::fmax(steps, -128), 127));
  }
}

constexpr const char* fused =
    "NormAndQuantize(x: f32[n], residual: f32[n], w: f32[n], scale: f32[] in 0.01..1) -> q: i8";
SHAPEFUZZ_KERNEL(fused_right, fused) { norm_and_quantize(call, 1e-6F, ::nearbyintf); }
SHAPEFUZZ_KERNEL(fused_truncates, fused) { norm_and_quantize(call, 1e-6F, ::truncf); }
SHAPEFUZZ_KERNEL(fused_other_epsilon, fused) { norm_and_quantize(call, 1e-5F, ::nearbyintf); }

TEST(BuiltInOperators, PassTheirBoundsOnInAReference) {
  const Searched right = search_here("fused_right", 3000);
  EXPECT_EQ(right.failure, "") << right.failing_case;
  EXPECT_GT(right.decided, right.undecided);
  EXPECT_THAT(search_here("fused_truncates", 300).failure, HasSubstr("q["));
  EXPECT_THAT(search_here("fused_other_epsilon", 3000).failure, HasSubstr("q["));
}

SHAPEFUZZ_CHECK(Shuffle) {
  Real given;
  Real got;
  for (int64_t i = 0; i < call["n"]; ++i) {
    given += call.in("x")[i];
    got += call.out("y")[i];
  }
  call.expect(got == given, "the sum is kept");
}

void reverse(Call& call, int64_t last) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = call.in<float>("x")[std::max<int64_t>(last - i, 0)];
}

SHAPEFUZZ_KERNEL(reverses, "Shuffle(x: f32[n] finite) -> y") { reverse(call, call["n"] - 1); }
SHAPEFUZZ_KERNEL(repeats_one, "Shuffle(x: f32[n] finite) -> y") { reverse(call, call["n"] - 2); }
SHAPEFUZZ_KERNEL(writes_nothing, "Shuffle(x: f32[n] finite) -> y") {}

TEST(Checks, StandInForOneRightAnswer) {
  const Searched right = search_here("reverses", 1000, Checks::all);
  EXPECT_EQ(right.failure, "") << right.failing_case;
  EXPECT_GT(right.decided, right.undecided);
  EXPECT_THAT(search_here("repeats_one", 300).failure, HasSubstr("the sum is kept"));
  EXPECT_NE(search_here("writes_nothing", 300).failure, "");
}

}  // namespace
}  // namespace shapefuzz
