// Values that no smooth distribution would draw.

#include <gtest/gtest.h>

#include <set>

#include "fuzzers/generate/masks.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

TEST(Values, ReachTheNeighboursOfLandmarks) {
  std::set<float> unseen = {std::nextafter(0.5F, 0.0F), std::nextafter(1.0F, 2.0F), 0x1p23F + 1,
                            0x1p31F};
  for_each_draw(20'000, [&](Choices& choose) {
    Tensor tensor = Tensor::declared(DType::f32, {2});
    draw_values(choose, tensor, Distribution::small_integers, {}, {});
    for (const float value : tensor.as<float>()) {
      if (!std::isnan(value)) unseen.erase(value);
    }
  });
  EXPECT_TRUE(unseen.empty());
}

// The bound on the first output, for a bf16 row of 4096 that starts with `first`.
double bound_of(const std::string& call, const std::vector<double>& first, double rest) {
  const Contract contract(call + " -> y with narrow_accumulator");
  Random random(1);
  Case c = *random_case(contract, random, 1);
  for (std::optional<Tensor>& input : c.inputs) {
    for (int64_t at = 0; at < input->size(); ++at)
      input->set_real(at, at < std::ssize(first) ? first[at] : rest);
  }
  const OracleResult answer = run_oracle(contract.op(), c, contract.declared());
  const Estimate estimate = answer.expected.outputs[0].estimates[0];
  return estimate.bound / estimate.value;
}

TEST(Values, ThatAreZeroOrMaskedAddNothingToABound) {
  const std::vector<double> live = {0.75, 1.5, 0.25};
  for (const char* call :
       {"ReduceSum(x: bf16[4096])", "ReduceL2(x: bf16[4096])",
        "MatMul(a: bf16[2, 4096], b: bf16[4096, 1])", "MatMul(a: bf16[2, 4096], b: bf16[4096, 2])",
        "Gemm(a: bf16[2, 4096], b: bf16[2, 4096], transB=1, alpha=0.35)",
        "Conv(x: bf16[1, 4096, 1], w: bf16[4, 4096, 1])",
        "RMSNormalization(x: bf16[4096], scale: bf16[4096])"})
    EXPECT_LT(bound_of(call, live, 0), 0.125) << call;
  for (const double hidden : {-HUGE_VAL, -100.0, -20.0})
    EXPECT_LT(bound_of("Softmax(x: bf16[4096])", live, hidden), 0.25) << hidden;
}

TEST(Values, KeepToTheirLimitsWhenSparseOrMasked) {
  for (const RealRange range : {RealRange{-1, 1}, {0, 0.5}, {2, 5}, {-8, -3}, {-1024, 1024}}) {
    const ValueLimits limits{.reals = range, .finite = true};
    for_each_draw(200, [&](Choices& choose) {
      Tensor tensor = Tensor::declared(DType::bf16, {3, 50});
      draw_values(choose, tensor, choose.one_of({Distribution::sparse, Distribution::masked}),
                  limits, {.is_additive_mask = choose.chance(30)});
      EXPECT_TRUE(limits.admits(tensor));
    });
  }
}

TEST(Masks, LeaveSomethingLiveInEveryLine) {
  Random random(1);
  for (int draw = 0; draw < 200; ++draw) {
    const Buffer<std::uint8_t> live = draw_live(random, {3, 40, 2}, 1);
    for_each_index({3, 2}, [&](const Index& at) {
      int count = 0;
      for (int64_t place = 0; place < 40; ++place) count += live[at[0] * 80 + place * 2 + at[1]];
      EXPECT_GT(count, 0);
    });
  }
}

TEST(Masks, HaveTheShapesOfModels) {
  for (const DType dtype : {DType::boolean, DType::f32}) {
    std::set<std::string> unseen = {"#.......##......###.....", "######..#######.########",
                                    ".......#.......#.......#", "#.......#.......#......."};
    for_each_draw(20'000, [&](Choices& choose) {
      Tensor mask = Tensor::declared(dtype, {3, 8});
      draw_values(choose, mask, Distribution::counting, {}, {.is_additive_mask = true});
      std::string picture;
      for (int64_t at = 0; at < mask.size(); ++at)
        picture += mask.real(at) == (dtype == DType::f32 ? -INFINITY : 0) ? '.' : '#';
      unseen.erase(picture);
    });
    EXPECT_TRUE(unseen.empty());
  }
}

}  // namespace
}  // namespace shapefuzz
