#include "bench/speed/rivals/problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string_view>

#include "bench/speed/rivals/subject.hpp"

namespace {

// torch.testing.assert_close's for f32. A sum's is relative to its terms, or cancellation trips it.
constexpr double relative_tolerance = 1.3e-6;
constexpr double absolute_tolerance = 1e-5;

void expect(float actual, double right, double scale) {
  if (std::fabs(actual - right) <= absolute_tolerance + relative_tolerance * scale &&
      std::isfinite(scale))
    return;
  if (actual != static_cast<float>(right) && !(std::isnan(actual) && std::isnan(right)))
    std::abort();
}

std::vector<float> run(const Inputs& in, int64_t elements) {
  std::vector<float> y(elements);
  const Operands operands = {in.dims.data(), in.a.data(),
                             in.ids.empty() ? static_cast<const void*>(in.b.data()) : in.ids.data(),
                             y.data(), elements};
  run_subject(&operands);
  return y;
}

template <auto Reference>
Problem elementwise() {
  constexpr bool is_binary = std::is_invocable_v<decltype(Reference), double, double>;
  return {{{0, 1024}},
          [](Inputs& in) {
            in.a.resize(in.dims[0]);
            in.b.resize(is_binary ? in.dims[0] : 0);
          },
          [](const Inputs& in) {
            const int64_t n = in.dims[0];
            const std::vector<float> output = run(in, n);
            const float *a = in.a.data(), *b = in.b.data(), *y = output.data();
            for (int64_t at = 0; at < n; ++at) {
              double right = 0;
              if constexpr (is_binary) {
                right = Reference(a[at], b[at]);
              } else {
                right = Reference(a[at]);
              }
              expect(y[at], right, std::fabs(right));
            }
            return n;
          }};
}

template <bool IsLogarithm>
Problem softmax() {
  return {{{0, 16}, {0, 64}},
          [](Inputs& in) { in.a.resize(in.dims[0] * in.dims[1]); },
          [](const Inputs& in) {
            const auto [rows, cols, unused] = in.dims;
            const std::vector<float> output = run(in, rows * cols);
            const float* y = output.data();
            double powers[64];
            for (int64_t row = 0; row < rows && cols > 0; ++row) {
              const float* x = &in.a[row * cols];
              const double top = *std::max_element(x, x + cols);
              double sum = 0;
              for (int64_t col = 0; col < cols; ++col) sum += powers[col] = std::exp(x[col] - top);
              for (int64_t col = 0; col < cols; ++col) {
                const double right = IsLogarithm ? x[col] - top - std::log(sum) : powers[col] / sum;
                expect(y[row * cols + col], right, std::fabs(right));
              }
            }
            return rows * cols;
          }};
}

Problem matmul() {
  return {{{0, 32}, {0, 32}, {0, 32}},
          [](Inputs& in) {
            in.a.resize(in.dims[0] * in.dims[1]);
            in.b.resize(in.dims[1] * in.dims[2]);
          },
          [](const Inputs& in) {
            const auto [m, k, n] = in.dims;
            const std::vector<float> output = run(in, m * n);
            const float *a = in.a.data(), *b = in.b.data(), *y = output.data();
            for (int64_t row = 0; row < m; ++row) {
              for (int64_t col = 0; col < n; ++col) {
                double sum = 0;
                double scale = 0;
                for (int64_t step = 0; step < k; ++step) {
                  const double term = double{a[row * k + step]} * b[step * n + col];
                  sum += term;
                  scale += std::fabs(term);
                }
                expect(y[row * n + col], sum, scale);
              }
            }
            return m * n;
          }};
}

Problem gather() {
  return {{{1, 32}, {0, 32}, {0, 32}},
          [](Inputs& in) {
            in.a.resize(in.dims[0] * in.dims[1]);
            in.ids.resize(in.dims[2]);
          },
          [](const Inputs& in) {
            const auto [n, d, k] = in.dims;
            const std::vector<float> output = run(in, k * d);
            const float *table = in.a.data(), *y = output.data();
            for (int64_t at = 0; at < k; ++at) {
              const int64_t row = (in.ids[at] + n) % n;
              for (int64_t col = 0; col < d; ++col)
                expect(y[at * d + col], table[row * d + col], 0);
            }
            return k * d;
          }};
}

Problem problem_of(std::string_view signature) {
  const std::map<std::string_view, Problem> by_operator = {
      {"Add", elementwise<[](double a, double b) { return a + b; }>()},
      {"Relu", elementwise<[](double x) { return x < 0 ? 0 : x; }>()},
      {"Round", elementwise<[](double x) { return std::nearbyint(x); }>()},
      {"Exp", elementwise<[](double x) { return std::exp(x); }>()},
      {"Sigmoid", elementwise<[](double x) { return 1 / (1 + std::exp(-x)); }>()},
      {"Softplus", elementwise<[](double x) { return x > 40 ? x : std::log1p(std::exp(x)); }>()},
      {"Softmax", softmax<false>()},
      {"LogSoftmax", softmax<true>()},
      {"MatMul", matmul()},
      {"Gather", gather()}};
  Problem problem = by_operator.at(signature.substr(0, signature.find('(')));
  problem.is_finite = signature.find("finite") != std::string_view::npos;
  return problem;
}

}  // namespace

const Problem& chosen_problem() {
  static const Problem problem = problem_of(choose_subject(std::getenv("SUBJECT")));
  return problem;
}

void check(const Inputs& inputs) {
  static const double cpu_seconds = std::strtod(std::getenv("CPU_SECONDS"), nullptr);
  static long cases = 0;
  static long elements = 0;
  elements += chosen_problem().check(inputs);
  if (++cases % 64 != 0 || static_cast<double>(std::clock()) < cpu_seconds * CLOCKS_PER_SEC) return;
  std::printf("%ld %ld\n", cases, elements);
  std::fflush(stdout);
  std::_Exit(0);
}
