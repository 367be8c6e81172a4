#include "fuzzers/regions/region_mapper.hpp"

#include <gtest/gtest.h>

#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

// The rule for a kernel that fails wherever `fails` says, of which `x` is the smallest case.
std::string rule_for(const std::string& signature, const Tensor& x,
                     const std::function<bool(const Tensor&)>& fails) {
  const Contract contract(signature);
  Case smallest{.op = contract.op().name, .inputs = {x}};
  find_violation_in_saved(contract, smallest);
  RegionMapper mapper(contract, smallest, {}, FailureKind::wrong_value);
  mapper.explore([&](const Case& c) {
    using enum Observation::What;
    return Observation{c.input(0).size() == 0 ? nothing : fails(c.input(0)) ? failure : pass};
  });
  return mapper.is_worth_reporting() ? mapper.rule().text() : "";
}

std::string rule_for(const Shape& smallest, bool (*fails)(int64_t rows, int64_t cols)) {
  return rule_for("Abs(x: f32[rows, cols]) -> y", Tensor::zeros(DType::f32, smallest),
                  [&](const Tensor& x) { return fails(x.dim(0), x.dim(1)); });
}

TEST(RegionMapper, StatesRulesOnSymbols) {
  EXPECT_EQ(rule_for({1, 33}, [](int64_t, int64_t cols) { return cols > 32 && cols % 8 != 0; }),
            "cols > 32 and cols % 8 != 0");
  EXPECT_EQ(rule_for({1, 3}, [](int64_t, int64_t cols) { return cols % 4 == 3; }), "cols % 4 == 3");
  EXPECT_EQ(rule_for({2, 1}, [](int64_t rows, int64_t cols) { return rows > cols; }),
            "rows > cols");
  EXPECT_EQ(rule_for({1, 1025}, [](int64_t, int64_t cols) { return cols > 1024; }), "cols > 1024");
  EXPECT_EQ(rule_for({1, 3}, [](int64_t, int64_t cols) { return (cols & (cols - 1)) != 0; }),
            "cols is not a power of two");
}

TEST(RegionMapper, DoesNotTakeAnEmptyRowForAMultiple) {
  const Contract contract("ReduceSum(x: f32[rows, cols], axes=[1]) -> y");
  Case smallest{
      .op = "ReduceSum",
      .inputs = {Tensor::zeros(DType::f32, {5, 8}), Tensor::list(std::vector<int64_t>{1})}};
  find_violation_in_saved(contract, smallest);
  RegionMapper mapper(contract, smallest, {}, FailureKind::wrong_value);
  mapper.explore([](const Case& c) {
    const int64_t cols = c.input(0).dim(1);
    const bool fails = c.input(0).dim(0) > 4 && cols > 0 && cols % 8 == 0;
    return Observation{fails ? Observation::What::failure : Observation::What::pass};
  });
  EXPECT_EQ(mapper.rule().text().find("!= 0"), std::string::npos) << mapper.rule().text();
}

TEST(RegionMapper, TellsAProductFromItsFactors) {
  EXPECT_EQ(rule_for("Abs(x: f32[t, h, w]) -> y", Tensor::zeros(DType::f32, {1, 1, 513}),
                     [](const Tensor& x) { return x.dim(1) * x.dim(2) > 512; }),
            "h * w > 512");
}

TEST(RegionMapper, LeavesOutAVariantThatPlaysNoPart) {
  // So few cases fail that all of them descend from the smallest, and have its variant.
  Tensor x = Tensor::zeros(DType::i32, {1});
  x.set_integer(0, -77);
  const Contract contract("Abs(x: i32[n]) -> y varying plan=cached|fresh, threads=1|2|4");
  Case smallest{.op = "Abs", .inputs = {x}, .variants = {{"plan", Name("fresh")}, {"threads", 4}}};
  find_violation_in_saved(contract, smallest);
  RegionMapper mapper(contract, smallest, {}, FailureKind::crash);
  mapper.explore([](const Case& c) {
    const bool fails = std::ranges::count(c.integers(0), -77) > 0;
    return Observation{fails ? Observation::What::failure : Observation::What::pass};
  });
  for (const char* word : {"plan", "threads"})
    EXPECT_EQ(mapper.rule().text().find(word), std::string::npos) << mapper.rule().text();
}

TEST(RegionMapper, StatesRulesOnTypesLayoutsAndValues) {
  EXPECT_EQ(rule_for("Abs(x: f32|i32|i64[n]) -> y", Tensor::zeros(DType::i64, {1}),
                     [](const Tensor& x) { return x.dtype == DType::i64; }),
            "dtype is i64");
  Tensor strided = Tensor::zeros(DType::f32, {1, 2});
  strided.layout.strides = {4, 2};
  EXPECT_EQ(rule_for("Abs(x: f32[m, n] strided) -> y", strided,
                     [](const Tensor& x) { return !x.is_dense(); }),
            "x is not dense");
  Tensor nan = Tensor::zeros(DType::f32, {1});
  nan.set_real(0, NAN);
  EXPECT_EQ(rule_for("Abs(x: f32[n]) -> y", nan,
                     [](const Tensor& x) {
                       return std::ranges::any_of(x.as<float>(),
                                                  [](float value) { return std::isnan(value); });
                     }),
            "x holds NaN");
}

TEST(RegionMapper, StatesNoRuleWhereNoneFits) {
  EXPECT_EQ(rule_for({1, 1},
                     [](int64_t rows, int64_t cols) {
                       return rows * cols == 1 || scramble(rows * 1000 + cols) % 3 == 0;
                     }),
            "");
}

}  // namespace
}  // namespace shapefuzz
