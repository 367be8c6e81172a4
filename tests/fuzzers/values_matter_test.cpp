// Rules and shrinking for failures that depend on the values.

#include <gtest/gtest.h>

#include "fuzzers/regions/reals.hpp"
#include "fuzzers/regions/region.hpp"
#include "fuzzers/regions/region_mapper.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

Case case_of(const Contract& contract, const std::vector<float>& values) {
  Tensor x = Tensor::zeros(DType::f32, {static_cast<int64_t>(values.size())});
  std::ranges::copy(values, x.as<float>().begin());
  Case c{.op = contract.op().name, .inputs = {x}};
  find_violation_in_saved(contract, c);
  return c;
}

using Fails = bool (*)(std::span<const float>);

Rule rule_for(const Contract& contract, const std::vector<float>& smallest, Fails fails) {
  RegionMapper mapper(contract, case_of(contract, smallest), {}, FailureKind::wrong_value);
  const auto observe = [&](const Case& c) {
    using enum Observation::What;
    return Observation{c.input(0).size() == 0          ? nothing
                       : fails(c.input(0).as<float>()) ? failure
                                                       : pass};
  };
  mapper.explore(observe, true);
  return mapper.rule();
}

// As a fault of rounding does, it needs three terms, and luck with their last digits.
bool is_unlucky(std::span<const float> x) {
  return x.size() >= 3 && x[0] != 0 && x[x.size() - 1] != 0 &&
         std::bit_cast<std::uint32_t>(x[0] * x[x.size() - 1]) % 2 == 1;
}

TEST(ValueRules, StateABandThatCanBeReadBack) {
  const Contract contract("Exp(x: f32[n]) -> y");
  const Rule rule = rule_for(contract, {-12}, [](std::span<const float> x) {
    return std::ranges::any_of(x, [](float value) { return value >= -20 && value <= -11.5; });
  });
  EXPECT_EQ(rule.text(), "x holds a value from -20 to -11.5");
  const Region region(rule, features_of(contract));
  EXPECT_TRUE(region.contains(case_of(contract, {-100, -15, 0})));
  EXPECT_FALSE(region.contains(case_of(contract, {-100, 15, 0})));
}

TEST(ValueRules, LeaveLuckOut) {
  const Contract contract("Exp(x: f32[n]) -> y");
  EXPECT_EQ(rule_for(contract, {1 + 0x1p-23F, 0, 1}, is_unlucky).text(), "n > 2");
}

TEST(ValueRules, UseTheRoundestThreshold) {
  EXPECT_EQ(roundest_real_between(88.7, 93.1), 90);
  EXPECT_EQ(roundest_real_between(256, 257), 257);
  EXPECT_EQ(roundest_real_between(0.5, -3), 0);
  EXPECT_LT(ordinal_of(-2), ordinal_of(-1e-300));
  EXPECT_EQ(real_at(ordinal_of(-0.1)), -0.1);
}

TEST(Shrinking, DrawsOtherValuesWhereNoCutFails) {
  const Contract contract("Exp(x: f32[n]) -> y");
  std::vector<float> values(40, 0);
  values.front() = 1 + 0x1p-23F;
  values.back() = 1;
  const Case smallest = shrink(contract, case_of(contract, values), {},
                               {[](const Case& c) { return is_unlucky(c.input(0).as<float>()); }});
  EXPECT_EQ(smallest.input(0).size(), 3);
}

}  // namespace
}  // namespace shapefuzz
