#include "bench/faults/runner/usual_tests.hpp"

#include <map>
#include <random>

#include "fuzzers/generate/edits.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "fuzzers/supervisor/worker_process.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/framework/oracle.hpp"

namespace shapefuzz::bench {
namespace {

using Dims = std::array<int64_t, 4>;

constexpr std::array<Dims, 8> usual_dims = {{{2, 3, 4, 5},
                                             {3, 10, 7, 5},
                                             {4, 8, 16, 32},
                                             {16, 16, 16, 16},
                                             {1, 64, 3, 32},
                                             {8, 128, 4, 16},
                                             {32, 256, 2, 8},
                                             {2, 1024, 4, 3}}};
// Each test of a shape draws new types, ranks and attributes, as a parametrized test would.
constexpr int tests_per_shape = 4;
constexpr int64_t largest_volume_of_a_test = 16'384;
// Work has its own limit, since the cost of an operator like Attention grows faster than its
// inputs.
constexpr int64_t max_work = 200'000;

// Answers the generator's requests for dims from `dims` in turn, halving any that would make the
// case too large. Every other choice is random.
class UsualSource : public RandomSource {
 public:
  UsualSource(Random& random, const Dims& dims, int64_t volume)
      : RandomSource(random, volume), dims_(dims) {}

  int64_t answer(const Request& request) override {
    if (request.kind != Request::Kind::dim) return RandomSource::answer(request);
    int64_t dim = dims_[turn_++ % dims_.size()];
    while (dim > room(request)) dim /= 2;
    return dim;
  }

 private:
  Dims dims_;
  std::size_t turn_ = 0;
};

// Fills an input as a test would with randn and randint, so indices are not negative and lengths
// are not 0.
void fill_as_usual(const Contract& contract, Case& c, int input, Random& random) {
  const Domain domain = contract.op().domain_of(c, input);
  const bool has_floats = is_float(c.input(input).dtype);
  std::mt19937_64 engine(random.bits());
  std::normal_distribution normal;
  edit_values(contract, c, input, [&](double, int64_t position) -> double {
    if (has_floats) return domain.mostly_positive ? std::fabs(normal(engine)) : normal(engine);
    if (domain.holds_indices()) {
      const IntegerRange range = domain.structure->range_at(position);
      return random.between(std::min<int64_t>(range.low < 0 ? 0 : 1, range.high), range.high);
    }
    if (c.input(input).dtype == DType::boolean) return random.between(0, 1);
    return random.between(domain.mostly_nonzero ? 1 : -9, 9);
  });
}

std::optional<Case> usual_case(const Contract& contract, const Dims& dims, Random& random,
                               int64_t volume = largest_volume_of_a_test) {
  UsualSource source(random, dims, volume);
  Choices choose(source);
  std::optional<Case> c = generate(contract, choose);
  if (!c || !contract.op().infer(*c).validity.is_defined()) return std::nullopt;
  if (volume > 1 && work_of(contract.op(), *c, contract.op().infer(*c).outputs) > max_work)
    return usual_case(contract, dims, random, volume / 4);
  c->variants = {};
  c->schedule = 0;
  for (int input = 0; input < c->inputs.size(); ++input) {
    if (!c->has_input(input) || is_parameter(contract, *c, input)) continue;
    c->input(input).layout = {};
    fill_as_usual(contract, *c, input, random);
  }
  return find_violation(contract, *c) ? std::nullopt : c;
}

// Returns the default tolerances of torch.testing.assert_close.
std::pair<double, double> relative_and_absolute_tolerance(DType dtype) {
  static const std::map<DType, std::pair<double, double>> of_floats = {
      {DType::f16, {1e-3, 1e-5}},
      {DType::bf16, {1.6e-2, 1e-5}},
      {DType::f32, {1.3e-6, 1e-5}},
      {DType::f64, {1e-7, 1e-7}}};
  return is_float(dtype) ? of_floats.at(dtype) : std::pair(0.0, 0.0);
}

bool allclose(const Tensor& actual, const Tensor& expected) {
  const auto [relative, absolute] = relative_and_absolute_tolerance(expected.dtype);
  for (int64_t position = 0; position < expected.size(); ++position) {
    const double got = actual.real(position);
    const double wanted = expected.real(position);
    const bool is_close = got == wanted || (std::isnan(got) && std::isnan(wanted)) ||
                          std::fabs(got - wanted) <= absolute + relative * std::fabs(wanted);
    if (!is_close) return false;
  }
  return true;
}

bool fails_test(WorkerProcess& worker, const std::string& name, const Case& c) {
  using enum WorkerRequest::Verb;
  const ExpectedBehavior expected = worker.ask({expect, name, c}).expected;
  if (expected.may_refuse || expected.is_only_for_inference) return false;
  // This run shows crashes, sanitizers' reports, refusals and wrong shapes.
  const Verdict verdict = worker.ask({run_case, name, c}).verdict;
  if (verdict.has_failed() && !is_about_outputs(verdict.failure.kind)) return true;
  if (verdict.outcome == Outcome::unsupported) return false;
  // Where several answers are right, `allclose` would reject all but one. Use the oracle's verdict
  // there, so that this does not count as a false alarm of the baseline.
  if (expected.has_other_answers) return verdict.has_failed();
  return !std::ranges::equal(worker.ask({outputs, name, c}).outputs, expected.values, allclose);
}

}  // namespace

bool fails_usual_tests(const WorkerConfig& config, const Target& target, std::uint64_t seed) {
  WorkerProcess worker(config, target.module, Copies::plain);
  Random random(seed);
  for (const Dims& dims : usual_dims) {
    for (int test = 0; test < tests_per_shape; ++test) {
      const std::optional<Case> c = usual_case(*target.contract, dims, random);
      if (c && fails_test(worker, target.declaration.name, *c)) return true;
    }
  }
  return false;
}

}  // namespace shapefuzz::bench
