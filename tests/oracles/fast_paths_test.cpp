// Every fast path gives the values and bounds of its plain reference.

#include <gtest/gtest.h>

#include "oracles/fast/matrix_product.hpp"
#include "oracles/framework/compare.hpp"
#include "oracles/reference.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

using Reference = std::function<Expected(const Case&, OutputTypes)>;

enum class Agreement : std::uint8_t {
  exact,
  // The fast exponential may differ in its last place, and so round a line's sum differently.
  softmax,
  // A logarithm near 0 magnifies that, so the plain bound need only admit the fast value.
  log_softmax,
};

struct FastPath {
  std::string name;
  std::string call;
  // Each is the operator's own unless it is given.
  Reference fast;
  Reference plain;
  Agreement agreement = Agreement::exact;
};

// MatMul's formula multiplies by the fast path too, so this stands in for it.
Expected plain_matmul(const Case& c, OutputTypes out) {
  const auto formula = []<class T>(const Case&, const Inputs<T>& in, OutputTypes types) {
    Values<T> y(types[0].shape);
    for_each_matrix_pair(in[0], in[1], [&](const Matrix<T>& a, const Matrix<T>& b, int64_t first) {
      plain_product(a, b, &y.numbers()[first]);
    });
    return y;
  };
  return evaluate(*on_numbers(formula), c, out);
}

// Multiplies the transposes of the two inputs. With `are_inexact`, both first get bounds of their
// own, as Attention's operands have.
Reference product_of_transposes(void (*product)(const Matrix<Real>&, const Matrix<Real>&, Real*),
                                bool are_inexact) {
  return [=](const Case& c, OutputTypes out) {
    const auto read = [&](const Tensor& input) {
      const Values<Real> x(input);
      return are_inexact ? elementwise([](const Real& number) { return number * 3 + 1; }, x) : x;
    };
    const auto transposed = [](const Values<Real>& x) {
      return Matrix<Real>{x, 0, x.dim(0), x.dim(1)}.transposed();
    };
    const Values<Real> a = read(c.input(0));
    const Values<Real> b = read(c.input(1));
    Values<Real> y(out[0].shape);
    product(transposed(a), transposed(b), y.numbers().data());
    return tabulate(out[0], y);
  };
}

std::vector<FastPath> fast_paths() {
  const std::string gemm =
      "Gemm(a: f16|bf16|f32|f64[k, m], b: f16|bf16|f32|f64[n, k], transA=1, transB=1) -> y";
  std::vector<FastPath> paths = {
      {"MatMul", "MatMul(*)", {}, plain_matmul},
      {"MatMulFormula", "MatMul(*)", find_operator("MatMul")->reference, plain_matmul},
      {"ProductOfTransposes", gemm, product_of_transposes(fast_product, false),
       product_of_transposes(plain_product, false)},
      {"ProductOfInexactNumbers", gemm, product_of_transposes(fast_product, true),
       product_of_transposes(plain_product, true)},
      {"ConvWithGroupsAndPadding",
       "Conv(x: f16|bf16|f32|f64[n, 2 * c, length], w: f16|bf16|f32|f64[10, c, 3], group=2, "
       "pads=[1, 1]) -> y"},
      {"MulWithBroadcasting", "Mul(a: f16|bf16|f32|f64[m, 1], b: f16|bf16|f32|f64[n]) -> y"},
      {.name = "Softmax", .call = "Softmax(*)", .agreement = Agreement::softmax},
      {.name = "LogSoftmax", .call = "LogSoftmax(*)", .agreement = Agreement::log_softmax},
  };
  // Any other operator with a fast path is tested by existing.
  for (const Operator* op : all_operators()) {
    const std::string name = op->name.str();
    if (op->fast_path && std::ranges::count(paths, name, &FastPath::name) == 0)
      paths.push_back({name, name + "(*)"});
  }
  return paths;
}

// `ulps` is of a double.
bool is_near(double a, double b, double ulps) {
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         std::fabs(a - b) <=
             ulps * std::max(0x1p-52 * std::min(std::fabs(a), std::fabs(b)), 0x1p-1074);
}

bool agree(Estimate fast, Estimate plain, Agreement agreement, const Case& c) {
  if (agreement == Agreement::log_softmax) return is_near(fast.bound, plain.bound, 0x1p50);
  const double ulps =
      agreement == Agreement::softmax ? 2 + static_cast<double>(c.input(0).dim(axis_of(c))) : 0;
  return is_near(fast.bound, plain.bound, 4 * ulps) &&
         (std::isinf(fast.bound) || is_near(fast.value, plain.value, ulps));
}

// Returns how many elements were compared.
int64_t expect_same(const FastPath& path, const Operator& op, const Case& c, OutputTypes out) {
  const std::optional<Expected> fast = path.fast ? path.fast(c, out) : op.fast_path(c, out);
  if (!fast) return 0;
  const Expected plain = (path.plain ? path.plain : op.reference)(c, out);
  EXPECT_EQ(fast->validity.case_class, plain.validity.case_class);
  if (fast->outputs.empty() || plain.outputs.empty()) return 0;

  const Tensor answer = fast->outputs[0].rounded();
  EXPECT_EQ(compare(plain, {&answer, 1}).wrong, 0) << to_text(c.input(0));
  const Buffer<Estimate>& got = fast->outputs[0].estimates;
  const Buffer<Estimate>& wanted = plain.outputs[0].estimates;
  EXPECT_EQ(got.size(), wanted.size());
  for (std::size_t at = 0; at < std::min(got.size(), wanted.size()); ++at) {
    if (agree(got[at], wanted[at], path.agreement, c)) continue;
    ADD_FAILURE() << to_text(c.input(0)) << ": " << got[at].value << " ± " << got[at].bound
                  << " for " << wanted[at].value << " ± " << wanted[at].bound;
    break;
  }
  return std::ssize(got);
}

TEST(FastPaths, GiveWhatThePlainReferencesGive) {
  const std::vector<Declarations> all_declarations = {
      {}, {.keeps_subnormals = true}, {.approximate = true}, {.narrow_accumulator = true}};
  for (const FastPath& path : fast_paths()) {
    SCOPED_TRACE(path.name);
    const Contract contract(path.call);
    const Operator& op = contract.op();
    int64_t elements = 0;
    for_each_case(contract, 1500, [&](const Case& c, const OracleResult& answer) {
      if (!answer.shape_validity.is_defined() || HasFailure()) return;
      for (const Declarations& declared : all_declarations) {
        const ArithmeticScope scope(arithmetic_for(op, c, answer.types, declared));
        elements += expect_same(path, op, c, answer.types);
      }
    });
    ASSERT_GT(elements, 20'000 * std::ssize(all_declarations));
  }
}

}  // namespace
}  // namespace shapefuzz
