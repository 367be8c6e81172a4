// The vectorised references give the values and bounds of the plain ones.

#include <gtest/gtest.h>

#include "oracles/fast/matrix_product.hpp"
#include "oracles/framework/compare.hpp"
#include "oracles/framework/tabulate.hpp"
#include "oracles/numbers/exponentials.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

// `ulps` is of a double.
bool is_near(double a, double b, double ulps) {
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         std::fabs(a - b) <=
             ulps * std::max(0x1p-52 * std::min(std::fabs(a), std::fabs(b)), 0x1p-1074);
}

class FastPaths : public testing::TestWithParam<const char*> {
 protected:
  // `plain` runs in the arithmetic that the oracle has left set.
  static void expect_same(
      const std::string& call, const std::function<Expected(const Case&)>& plain,
      const std::function<double(const Case&)>& ulps = [](const Case&) { return 0; }) {
    int64_t elements = 0;
    for_each_case(Contract(call + " -> y" + GetParam()), 1000,
                  [&](const Case& c, const OracleResult& answer) {
                    const Expected expected = plain(c);
                    const Buffer<Estimate>& wanted = expected.outputs.front().estimates;
                    const Buffer<Estimate>& got = answer.expected.outputs.front().estimates;
                    ASSERT_EQ(got.size(), wanted.size());
                    for (std::size_t at = 0; at < got.size(); ++at, ++elements) {
                      ASSERT_TRUE(is_near(got[at].bound, wanted[at].bound, 4 * ulps(c)))
                          << to_text(c.input(0)) << ": " << got[at].bound << " for "
                          << wanted[at].bound;
                      ASSERT_TRUE(std::isinf(got[at].bound) ||
                                  is_near(got[at].value, wanted[at].value, ulps(c)))
                          << to_text(c.input(0)) << ": " << got[at].value << " for "
                          << wanted[at].value;
                    }
                  });
    EXPECT_GT(elements, 20'000);
  }

  static Expected by_exponentials(const Case& c, Real (Exponentials::*share)(std::size_t) const) {
    const Values<Real> x(c.input(0));
    Exponentials exponentials;
    return tabulate(c.input(0), [&](const Index& at) {
      if (at[1] == 0) exponentials.take(x.run(at[0] * x.dim(1), x.dim(1)));
      return (exponentials.*share)(at[1]);
    });
  }
};

TEST_P(FastPaths, MatMul) {
  expect_same("MatMul(a: f16|bf16|f32|f64[m, k], b: f16|bf16|f32|f64[k, n])", [](const Case& c) {
    const Values<Real> a(c.input(0));
    const Values<Real> b(c.input(1));
    return tabulate({c.input(0).dtype, {a.dim(0), b.dim(1)}}, [&](const Index& at) {
      Real sum;
      for (int64_t k = 0; k < a.dim(1); ++k) sum += product_term(a[{at[0], k}], b[{k, at[1]}]);
      return sum;
    });
  });
}

TEST_P(FastPaths, GemmOfTransposes) {
  expect_same("Gemm(a: f16|bf16|f32|f64[k, m], b: f16|bf16|f32|f64[n, k], transA=1, transB=1)",
              [](const Case& c) {
                const Values<Real> a(c.input(0));
                const Values<Real> b(c.input(1));
                return tabulate({c.input(0).dtype, {a.dim(1), b.dim(0)}}, [&](const Index& at) {
                  Real sum;
                  for (int64_t k = 0; k < a.dim(0); ++k)
                    sum += product_term(a[{k, at[0]}], b[{at[1], k}]);
                  return sum;
                });
              });
}

TEST_P(FastPaths, ConvWithGroupsAndPadding) {
  expect_same(
      "Conv(x: f16|bf16|f32|f64[n, 2 * c, length], w: f16|bf16|f32|f64[10, c, 3] finite, "
      "group=2, pads=[1, 1])",
      [](const Case& c) {
        const Values<Real> x(c.input(0));
        const Values<Real> w(c.input(1));
        return tabulate({c.input(0).dtype, {x.dim(0), 10, x.dim(2)}}, [&](const Index& at) {
          Real sum;
          for_each_index({w.dim(1), 3}, [&](const Index& tap) {
            const int64_t place = at[2] + tap[1] - 1;
            if (place < 0 || place >= x.dim(2)) return;
            sum += product_term(x[{at[0], at[1] / 5 * w.dim(1) + tap[0], place}],
                                w[{at[1], tap[0], tap[1]}]);
          });
          return sum;
        });
      });
}

TEST_P(FastPaths, MulWithBroadcasting) {
  expect_same("Mul(a: f16|bf16|f32|f64[m, 1], b: f16|bf16|f32|f64[n])", [](const Case& c) {
    const Values<Real> a(c.input(0));
    const Values<Real> b(c.input(1));
    return tabulate({c.input(0).dtype, {a.dim(0), b.dim(0)}},
                    [&](const Index& at) { return a[at[0]] * b[at[1]]; });
  });
}

// The two exponentials may differ in their last place, and so round the sum differently.
TEST_P(FastPaths, Softmax) {
  expect_same(
      "Softmax(x: f16|bf16|f32|f64[rows, cols])",
      [](const Case& c) { return by_exponentials(c, &Exponentials::softmax); },
      [](const Case& c) { return 2 + static_cast<double>(c.input(0).dim(1)); });
}

TEST_P(FastPaths, LogSoftmax) {
  int64_t decided = 0;
  const Contract contract(std::string("LogSoftmax(x: f16|bf16|f32|f64[rows, cols]) -> y") +
                          GetParam());
  for_each_case(contract, 1000, [&](const Case& c, const OracleResult& answer) {
    const Expected plain = by_exponentials(c, &Exponentials::log_softmax);
    const Buffer<Estimate>& got = answer.expected.outputs.front().estimates;
    for (std::size_t at = 0; at < got.size(); ++at)
      ASSERT_TRUE(is_near(got[at].bound, plain.outputs.front().estimates[at].bound, 0x1p50));
    const Differences differences = compare(plain, right_outputs(answer));
    EXPECT_EQ(differences.wrong, 0);
    decided += differences.decided;
  });
  EXPECT_GT(decided, 20'000);
}

INSTANTIATE_TEST_SUITE_P(Declarations, FastPaths,
                         testing::Values("", " with keeps_subnormals", " with approximate",
                                         " with narrow_accumulator"));

}  // namespace
}  // namespace shapefuzz
