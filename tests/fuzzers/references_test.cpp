// References of a user's own, against right kernels that work in another way, and wrong ones.

#include <gmock/gmock.h>

#include <numeric>

#include <shapefuzz/shapefuzz.hpp>

#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

void expect_right(const char* kernel, int cases) {
  const Searched searched = search_here(kernel, cases);
  EXPECT_EQ(searched.failure, "") << kernel << searched.failing_case;
  EXPECT_GT(searched.decided, 2 * searched.undecided) << kernel;
}

void expect_wrong(const char* kernel) {
  EXPECT_THAT(search_here(kernel, 500).failure, HasSubstr("expected")) << kernel;
}

// It clamps the indices, and not the coordinate as its reference does.
void stretch(Call& call, float shift) {
  const int64_t n = call["n"];
  const int64_t m = call["m"];
  const float* x = call.in<float>("x");
  for (int64_t o = 0; o < m; ++o) {
    const float at =
        (static_cast<float>(o) + 0.5F) * (static_cast<float>(n) / static_cast<float>(m)) - shift;
    const int64_t i = std::max<int64_t>(0, std::floor(at));
    const int64_t j = std::min<int64_t>(n - 1, std::ceil(at));
    const float t = at - static_cast<float>(i);
    call.out<float>("y")[o] = x[i] * (1 - t) + x[j] * t;
  }
}

#define STRETCH "Stretch(x: f32[n], size=m) -> y: f32[m] where 0 < n < 100, 0 < m < 100"
SHAPEFUZZ_KERNEL(stretches, STRETCH) { stretch(call, 0.5F); }
SHAPEFUZZ_KERNEL(stretches_off_centre, STRETCH) { stretch(call, 0.4999F); }
SHAPEFUZZ_REFERENCE(Stretch) {
  const int64_t n = call["n"];
  const int64_t m = call["m"];
  for (int64_t o = 0; o < m; ++o) {
    const Real at = max(0, min(n - 1, (o + Real(0.5)) * n / m - 0.5));
    const auto i = static_cast<int64_t>(at.value());
    call.out("y")[o] =
        call.in("x")[i] * (1 - (at - i)) + call.in("x")[std::min(i + 1, n - 1)] * (at - i);
  }
}

TEST(OwnReferences, MayTakeAnIndexFromAClampedCoordinate) {
  expect_right("stretches", 5000);
  expect_wrong("stretches_off_centre");
}

void scale_the_sum(Call& call) {
  int sum = 0;
  for (int64_t i = 0; i < call["n"]; ++i) sum += call.in<std::int8_t>("q")[i];
  *call.out<float>("y") = static_cast<float>(sum) * *call.in<float>("s");
}

SHAPEFUZZ_KERNEL(scales_the_sum, "SumOfScaled(q: i8[n], s: f32[]) -> y: f32[]") {
  scale_the_sum(call);
}
SHAPEFUZZ_KERNEL(saturates, "SumOfScaled(q: i8[n], s: f32[]) -> y: f32[]") {
  scale_the_sum(call);
  if (std::isinf(*call.in<float>("s"))) *call.out<float>("y") = 0;
}
SHAPEFUZZ_REFERENCE(SumOfScaled) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out("y")[0] += call.in("q")[i] * call.in("s")[0];
}

SHAPEFUZZ_KERNEL(scales_each_term, "ScaledSum(q: i8[n], s: f32[]) -> y: f32[]") {
  float sum = 0;
  for (int64_t i = 0; i < call["n"]; ++i)
    sum += static_cast<float>(call.in<std::int8_t>("q")[i]) * *call.in<float>("s");
  *call.out<float>("y") = sum;
}
SHAPEFUZZ_REFERENCE(ScaledSum) {
  Real sum;
  for (int64_t i = 0; i < call["n"]; ++i) sum += call.in("q")[i];
  call.out("y")[0] = sum * call.in("s")[0];
}

TEST(OwnReferences, MayApplyAnInfiniteFactorAtAnotherStage) {
  expect_right("scales_the_sum", 5000);
  expect_right("scales_each_term", 5000);
  EXPECT_THAT(search_here("saturates", 5000).failure, HasSubstr("y is 0, expected"));
}

SHAPEFUZZ_KERNEL(divides_the_sum, "Shares(x: f32[n], s: f32[]) -> y: f32[] where n < 8") {
  const float* x = call.in<float>("x");
  *call.out<float>("y") = std::accumulate(x, x + call["n"], 0.0F) / *call.in<float>("s");
}
SHAPEFUZZ_REFERENCE(Shares) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out("y")[0] += call.in("x")[i] / call.in("s")[0];
}

TEST(OwnReferences, MayDivideByZeroAtAnotherStage) { expect_right("divides_the_sum", 5000); }

#define TOTAL "Total(x: f32[n]) -> y: f32[] where n < 2"
SHAPEFUZZ_KERNEL(totals, TOTAL) {
  *call.out<float>("y") = call["n"] > 0 ? *call.in<float>("x") : 0;
}
SHAPEFUZZ_KERNEL(totals_nothing_as_one, TOTAL) {
  *call.out<float>("y") = call["n"] > 0 ? *call.in<float>("x") : 1;
}
SHAPEFUZZ_REFERENCE(Total) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out("y")[0] += call.in("x")[i];
}

TEST(OwnReferences, LeaveZerosWhereTheyWriteNothing) {
  expect_right("totals", 200);
  expect_wrong("totals_nothing_as_one");
}

template <class In, class Out, class Function>
void map(Call& call, Function function) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<Out>("y")[i] = static_cast<Out>(function(call.in<In>("x")[i]));
}

#define QUANTIZE "Quantize(x: f32[n] in -1..=1) -> y: u8"
SHAPEFUZZ_KERNEL(quantizes_shifting_first, QUANTIZE) {
  map<float, std::uint8_t>(call, [](float x) { return std::round((x + 1) * 127.5F); });
}
SHAPEFUZZ_KERNEL(quantizes_in_doubles, QUANTIZE) {
  map<float, std::uint8_t>(call, [](double x) { return std::floor(x * 127.5 + 128); });
}
SHAPEFUZZ_KERNEL(quantizes_by_truncating, QUANTIZE) {
  map<float, std::uint8_t>(call, [](float x) { return x * 127.5F + 127.5F; });
}
SHAPEFUZZ_REFERENCE_KERNEL(Quantize) {
  map<float, std::uint8_t>(call, [](float x) { return std::lrint(x * 127.5F + 127.5F); });
}

#define REQUANTIZE "Requantize(x: i32[n] in -4000..4000) -> y: i8"
SHAPEFUZZ_KERNEL(requantizes_in_integers, REQUANTIZE) {
  map<int, std::int8_t>(call, [](int x) { return (3 * x + (x < 0 ? -50 : 50)) / 100; });
}
SHAPEFUZZ_KERNEL(requantizes_by_truncating, REQUANTIZE) {
  map<int, std::int8_t>(call, [](int x) { return 3 * x / 100; });
}
SHAPEFUZZ_REFERENCE_KERNEL(Requantize) {
  map<int, std::int8_t>(call, [](int x) { return std::nearbyint(static_cast<float>(x) * 0.03F); });
}

template <class Function>
void by_scale(Call& call, Function function) {
  const float scale = *call.in<float>("s");
  map<float, std::uint8_t>(call, [&](float x) { return function(x / scale); });
}

SHAPEFUZZ_KERNEL(adds_its_zero_point_last,
                 "Affine(x: f32[n] in -8..=8, s: f32[] in 1..=4) -> y: u8") {
  by_scale(call, [](float x) { return std::round(x) + 129; });
}
SHAPEFUZZ_REFERENCE_KERNEL(Affine) {
  by_scale(call, [](float x) { return std::nearbyint(x + 129); });
}

#define SNAP "Snap(x: f32[n] in -8..=8) -> y"
SHAPEFUZZ_KERNEL(snaps, SNAP) {
  map<float, float>(call, [](double x) { return std::round(x * 15) / 15; });
}
SHAPEFUZZ_KERNEL(snaps_by_truncating, SNAP) {
  map<float, float>(call, [](float x) { return std::trunc(x * 15) / 15; });
}
SHAPEFUZZ_REFERENCE_KERNEL(Snap) {
  map<float, float>(call, [](float x) { return std::nearbyint(x * 15) / 15; });
}

TEST(ReferenceKernels, TellRoundingFromTruncating) {
  for (const char* kernel : {"quantizes_shifting_first", "quantizes_in_doubles",
                             "adds_its_zero_point_last", "requantizes_in_integers", "snaps"})
    expect_right(kernel, 1500);
  for (const char* kernel :
       {"quantizes_by_truncating", "requantizes_by_truncating", "snaps_by_truncating"})
    expect_wrong(kernel);
}

SHAPEFUZZ_KERNEL(rounds_a_tie, "Tie(x: f32[n] in 0.5..=0.5) -> y: i8") {
  map<float, std::int8_t>(call, [](float x) { return std::round(x * 3); });
}
SHAPEFUZZ_KERNEL(misses_a_tie, "Tie(x: f32[n] in 0.5..=0.5) -> y: i8") {
  map<float, std::int8_t>(call, [](float x) { return x * 8; });
}
SHAPEFUZZ_REFERENCE(Tie) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out("y")[i] = round(call.in("x")[i] * 3);
}

void sign_and_copy(Call& call) {
  map<float, std::int8_t>(call, [](float x) { return x > 0; });
  std::copy_n(call.in<float>("x"), call["n"], call.out<float>("copy"));
}
SHAPEFUZZ_KERNEL(signs_huge_values, "Huge(x: f32[n] in 1e20..1e30) -> y: i8, copy") {
  sign_and_copy(call);
}
SHAPEFUZZ_REFERENCE_KERNEL(Huge) { sign_and_copy(call); }

TEST(OwnReferences, HoldALooseIntegerToItsNeighbours) {
  EXPECT_EQ(search_here("rounds_a_tie", 50).failure, "");
  EXPECT_THAT(search_here("misses_a_tie", 50).failure, HasSubstr("is 4, expected 1 to 3"));
}

TEST(OwnReferences, DoNotCountAnIntegerOfHugeInputsAsDecided) {
  const Searched searched = search_here("signs_huge_values", 50);
  EXPECT_EQ(searched.failure, "");
  EXPECT_EQ(searched.decided, 0);
  EXPECT_GT(searched.undecided, 0);
}

void never_run(ReferenceCall& /*call*/) {}

TEST(OwnReferences, MustServeAKernel) {
  // This takes the program's own declarations out of the registry.
  targets_of_this_program();
  const auto declare = [](const char* op, const char* file) {
    static FunctionBackend backend([](Call&) {}, nullptr);
    register_target({"kernel", "Relu(x: f32[n]) -> y", "test.cpp", 1, &backend});
    register_reference({op, file, 2, never_run});
  };
  declare("Rleu", "references.hpp");
  EXPECT_THAT(take_registered_targets, testing::ThrowsMessage<Error>(HasSubstr(
                                           "references.hpp:2: no kernel's signature names Rleu")));
  declare("Relu", "references.hpp");
  register_reference({"Spare", "references.hpp", 3, never_run});
  EXPECT_THAT(take_registered_targets(), testing::SizeIs(1));
}

}  // namespace
}  // namespace shapefuzz
