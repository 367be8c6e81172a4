// A count of edges cannot tell a wrapper from a kernel: a loop over rows that calls a library has
// as many as a loop that adds. What tells them apart is that a kernel's own loops run more often as
// its tensors grow. So cases are run whose tensors are large, and the counts are read.

#include "cli/coverage_warning.hpp"

#include "core/in_parallel.hpp"
#include "core/random_source.hpp"
#include "fuzzers/supervisor/interruption.hpp"
#include "fuzzers/supervisor/prober.hpp"
#include "oracles/generate.hpp"
#include "toolchain/arguments.hpp"

namespace shapefuzz {
namespace {

// A loop that takes 128 elements at a time still runs 8 times.
constexpr int64_t fewest_elements = 1024;
constexpr int64_t most_elements = 1 << 16;
// Coverage's ranges for the counts up to 7.
constexpr std::uint8_t few_runs = 0b1111;

constexpr int most_draws = 400;
constexpr int most_cases = 16;
constexpr int fewest_unseen = 3;
constexpr int most_fatal_cases = 3;

// The user's objects and libraries, which we have not compiled.
std::vector<std::string> prebuilt_in(const Target& target) {
  const BuildArguments arguments = sort_arguments(target.sources, target.compiler_flags);
  std::vector<std::string> names;
  for (const Path& file : arguments.linked_files) names.push_back(file.filename());
  const Flags& flags = arguments.link_flags;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (!flag->starts_with("-l")) continue;
    const std::string name = *flag == "-l" ? flag[1] : flag->substr(2);
    if (name != "m" && name != "pthread" && name != "omp" && name != "stdc++")
      names.push_back("-l" + name);
  }
  return names;
}

bool is_large(const Contract& contract, const Case& c) {
  const Inferred inferred = contract.op().infer(c);
  if (!inferred.ruling.is_defined()) return false;
  const int64_t written = inferred.outputs[0].shape.elements();
  const int64_t elements = std::max(c.input_elements(), written);
  // Counters have 8 bits, so a count just past a multiple of 256 reads as a small one.
  const auto wraps = [](int64_t count) { return count >= 256 && count % 256 < 8; };
  return written > 0 && elements >= fewest_elements && elements <= most_elements &&
         !wraps(written) && !wraps(c.input(0).size());
}

// An ordinary kernel may do such a case by memcpy.
bool is_mostly_a_copy(Prober& prober, const Case& c) {
  const std::optional<Expectation> expected = prober.expect(c);
  if (!expected || expected->values.empty()) return true;
  std::vector<double> given = {0};
  for (const std::optional<Tensor>& input : c.inputs) {
    for (int64_t at = 0; input && at < input->size(); ++at) {
      if (std::isfinite(input->real(at))) given.push_back(input->real(at));
    }
  }
  std::ranges::sort(given);
  const Tensor& output = expected->values[0];
  int64_t computed = 0;
  for (int64_t at = 0; at < output.size(); ++at)
    computed += std::isfinite(output.real(at)) && !std::ranges::binary_search(given, output.real(at));
  return 2 * computed <= output.size();
}

// With prebuilt code to blame, a quarter of the cases are enough, since a wrapper may loop over
// rows. Without, as when a library is opened at run time, no case may show a loop.
bool works_unseen(const Workshop& workshop, const Target& target, bool has_prebuilt) {
  Prober prober(workshop, target);
  Random random(0);
  int seen = 0;
  int unseen = 0;
  int fatal = 0;
  for (int draw = 0, cases = 0; draw < most_draws && cases < most_cases; ++draw) {
    RandomSource source(random, 4 * fewest_elements << draw % 3);
    Choices choose(source);
    const std::optional<Case> c = generate(*target.contract, choose);
    if (!c || !is_large(*target.contract, *c)) continue;
    ++cases;
    const auto coverage = std::make_unique<Coverage>();
    const Verdict verdict = prober.cover(*c, *coverage);
    if (verdict.was_fatal &&
        (++fatal == most_fatal_cases || verdict.failure.kind == FailureKind::hang))
      break;
    if (std::ranges::any_of(coverage->counts, [](auto ranges) { return ranges > few_runs; })) {
      if (!has_prebuilt) return false;
      ++seen;
      prober.stop();  // A worker's coverage adds up.
    } else if (verdict.has_failed() ? is_about_values(verdict.failure.kind) : verdict.decided > 0) {
      unseen += has_prebuilt || !is_mostly_a_copy(prober, *c);
    }
  }
  return unseen >= fewest_unseen && 3 * unseen >= seen;
}

}  // namespace

void warn_of_missing_coverage(const Workshop& workshop, const std::vector<Target>& targets,
                              int jobs) {
  in_parallel(targets.size(), jobs, [&](std::size_t index) {
    const Target& target = targets[index];
    const bool is_bundled = target.name != target.declaration.name;
    if (is_bundled || target.module.is_adapter || target.module.uses_gpu || is_interrupted())
      return;
    const std::vector<std::string> prebuilt = prebuilt_in(target);
    try {
      if (!works_unseen(workshop, target, !prebuilt.empty())) return;
    } catch (const std::exception&) {
      // The search has met the same trouble, and reports it.
      return;
    }
    fmt::print(stderr,
               "shapefuzz: warning: {} gives no coverage: its work is done by code that is not "
               "instrumented{}.\n"
               "  Its answers and guard pages are checked, but sanitizers do not see that code, "
               "and the search cannot steer through it.\n"
               "  Give shapefuzz the kernel's source files in its place, or in CMake, give the "
               "library's target to shapefuzz_add_fuzzer().\n",
               target.name, prebuilt.empty() ? "" : " (" + join(prebuilt) + ")");
  });
}

}  // namespace shapefuzz
