// A saved case means the same whether it writes a default or leaves it out.

#include <gtest/gtest.h>

#include "oracles/contract/admission.hpp"
#include "oracles/framework/implied_defaults.hpp"

namespace shapefuzz {
namespace {

using List = Buffer<int64_t>;

Tensor zeros(const Shape& shape) { return Tensor::zeros(DType::f32, shape); }

std::string violation_in(Case c, const std::string& signature) {
  return find_violation_in_saved(Contract(signature), c).value_or("");
}

const std::string convolution = "ConvTranspose(x: f32[n, c, h, w], f: f32[c, o, 2, 3]";

TEST(Defaults, StandInForAttributesThatAreLeftOut) {
  const Case c = {.op = "ConvTranspose", .inputs = {zeros({1, 1, 4, 4}), zeros({1, 1, 2, 3})}};
  for (const char* attribute : {"strides=[s, s]", "dilations=[2, 2]|[1, 1]", "pads=[p, q, p, q]",
                                "output_padding=[0, 0]", "kernel_shape=[2, 3]"})
    EXPECT_EQ(violation_in(c, convolution + ", " + attribute + ") -> y"), "") << attribute;
  EXPECT_EQ(violation_in(c, convolution + ", strides=[2, 2]) -> y"), "strides is [1, 1]");

  const Case transpose = {.op = "Transpose", .inputs = {zeros({2, 3})}};
  EXPECT_EQ(violation_in(transpose, "Transpose(x: f32[a, b], perm=[1, 0]) -> y"), "");
  EXPECT_EQ(violation_in(transpose, "Transpose(x: f32[a, b], perm=[0, 1]) -> y"), "perm is [1, 0]");
}

TEST(Defaults, MayBeWrittenWhereTheSignatureHasNone) {
  Case c = {.op = "ConvTranspose", .inputs = {zeros({1, 1, 4, 4}), zeros({1, 1, 2, 3})}};
  c.attrs.set("strides", List{1, 1});
  c.attrs.set("pads", List{0, 0, 0, 0});
  c.attrs.set("kernel_shape", List{2, 3});
  EXPECT_EQ(violation_in(c, convolution + ") -> y"), "");
  c.attrs.set("strides", List{1, 2});
  EXPECT_EQ(violation_in(c, convolution + ") -> y"), "strides is [1, 2]");
}

TEST(Defaults, TakeAKernelsShapeFromTheWeights) {
  const Tensor scalar = zeros({});
  const Case c = {.op = "QLinearConv",
                  .attrs = {{"auto_pad", Name("NOTSET")}},
                  .inputs = {zeros({1, 1, 4, 4}), scalar, scalar, zeros({1, 1, 2, 3})}};
  EXPECT_EQ(implied_default(c, "kernel_shape"), Attribute(List{2, 3}));
}

TEST(Defaults, HoldForParametersToo) {
  Case sum = {.op = "ReduceSum", .inputs = {zeros({2, 3})}};
  EXPECT_EQ(violation_in(sum, "ReduceSum(x: f32[a, b], axes=[0, 1]) -> y"), "");
  EXPECT_EQ(violation_in(sum, "ReduceSum(x: f32[a, b], axes=[1]) -> y"), "axes is [0, 1]");
  sum.set_input(1, Tensor::list(List{0, 1}));
  EXPECT_EQ(violation_in(sum, "ReduceSum(x: f32[a, b]) -> y"), "");
  sum.attrs.set("noop_with_empty_axes", 1);
  EXPECT_NE(violation_in(sum, "ReduceSum(x: f32[a, b], noop_with_empty_axes=1) -> y"), "");

  const Case slice = {.op = "Slice",
                      .inputs = {zeros({4}), Tensor::list(List{1}), Tensor::list(List{3})}};
  EXPECT_EQ(violation_in(slice, "Slice(x: f32[n], starts=[1], ends=[3], axes=[0], steps=[1]) -> y"),
            "");
  const Case pad = {.op = "Pad", .inputs = {zeros({4}), Tensor::list(List{1, 1})}};
  EXPECT_EQ(violation_in(pad, "Pad(x: f32[n], pads=[1, 1], constant_value=0) -> y"), "");
  EXPECT_EQ(
      violation_in({.op = "Trilu", .inputs = {zeros({2, 2})}}, "Trilu(x: f32[n, n], k=0|1) -> y"),
      "");
}

}  // namespace
}  // namespace shapefuzz
