// The number of coverage edges cannot tell a wrapper from a kernel: a loop over rows that calls a
// library has as many edges as a loop that adds. But a kernel's own loops run more often as its
// tensors grow. So this runs large cases, and looks for an edge with a high count. A case with such
// an edge is called "seen", and a case that needs much work but has none is "unseen".

#include "targets/native/coverage_warning.hpp"

#include <set>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// On a case this large, even a loop that takes 128 elements at a time runs 8 times.
constexpr int64_t min_case_elements = 1024;
constexpr int64_t max_case_elements = 1 << 16;
// Coverage keeps one bit for each range of counts. These are the bits for counts up to 7.
constexpr std::uint8_t few_runs = 0b1111;

constexpr int max_draws = 400;
// This bounds the time spent on a signature that allows only very large cases.
constexpr int64_t max_drawn_elements = 1 << 25;
constexpr int max_cases = 24;
// A warning needs several unseen cases, so that one odd case cannot cause it.
constexpr int min_unseen = 3;
// If more cases than this are seen before any is unseen, the kernel is taken to be instrumented.
constexpr int max_seen_at_first = 7;
// Each crash costs a new process, so the check stops after a few.
constexpr int max_fatal_cases = 3;

// Returns the objects and libraries that the user links in, which shapefuzz has not compiled.
std::vector<std::string> prebuilt_in(const Target& target) {
  const std::set<std::string> runtimes = {"c", "dl", "m", "omp", "pthread", "rt", "stdc++"};
  const BuildArguments arguments = sort_arguments(target.sources, target.compiler_flags);
  std::vector<std::string> names;
  names.reserve(arguments.link_flags.size());
  for (const Path& file : arguments.linked_files) names.push_back(file.filename());
  const Flags& flags = arguments.link_flags;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (!flag->starts_with("-l")) continue;
    const std::string name = *flag == "-l" ? flag[1] : flag->substr(2);
    if (!runtimes.contains(name)) names.push_back("-l" + name);
  }
  return names;
}

bool is_large(const Contract& contract, const Case& c) {
  const Inferred inferred = contract.op().infer(c);
  if (!inferred.validity.is_defined()) return false;
  const int64_t written = inferred.outputs[0].shape.elements();
  const int64_t elements = std::max(c.input_elements(), written);
  // Counters have 8 bits, so a count just past a multiple of 256 reads as a small one.
  const auto wraps = [](int64_t count) { return count >= 256 && count % 256 < 8; };
  return written > 0 && elements >= min_case_elements && elements <= max_case_elements &&
         !wraps(written) && !wraps(c.input(0).size());
}

// Says how much work a correct kernel must do on a case.
enum class Work : std::uint8_t { little, bulk_copies, each_element };

// Estimates the work by comparing the right output with the inputs. A value that is in no input was
// computed. Two neighbours that were not neighbours in an input were moved one at a time.
Work work_in(RemoteRunner& runner, const Case& c) {
  const std::optional<ExpectedBehavior> expected = runner.expect(c);
  if (!expected || expected->values.empty()) return Work::little;
  // Values are compared by their bits, so that NaN equals itself.
  const auto value = [](const Tensor& tensor, int64_t at) {
    return std::bit_cast<std::uint64_t>(tensor.real(std::max<int64_t>(at, 0)));
  };
  std::set<std::uint64_t> values = {0};
  std::set<std::pair<std::uint64_t, std::uint64_t>> neighbours;
  for (const std::optional<Tensor>& input : c.inputs) {
    for (int64_t at = 0; input && at < input->size(); ++at) {
      values.insert(value(*input, at));
      neighbours.emplace(value(*input, at - 1), value(*input, at));
    }
  }
  const Tensor& output = expected->values[0];
  int64_t computed = 0;
  int64_t moved = 0;
  for (int64_t at = 0; at < output.size(); ++at) {
    const std::pair pair(value(output, at - 1), value(output, at));
    computed += !values.contains(pair.second);
    moved += pair.first != pair.second && !neighbours.contains(pair);
  }
  if (2 * computed > output.size() && runner.target().contract->op().computes_values)
    return Work::each_element;
  if (output.size() < min_case_elements) return Work::little;
  return 4 * moved > output.size() ? Work::each_element : Work::bulk_copies;
}

// Returns whether the module calls memcpy or memmove, which clang's instrumented code does through
// the sanitizer's own functions. GCC's calls them directly.
bool copies_in_bulk(const Module& module) {
  const std::string imports =
      run_command({llvm_program("llvm-nm"), "--dynamic", "--undefined-only", module.library})
          .output;
  const auto has = [&](const std::string& name) { return imports.find(name) != std::string::npos; };
  const std::string prefix = has("__sanitizer_cov_8bit") ? "san_" : " ";
  return has(prefix + "memcpy") || has(prefix + "memmove");
}

// Returns whether the kernel's work seems to be done by uninstrumented code. If the user links
// prebuilt code, a quarter of the cases being unseen is enough, since a wrapper may loop over rows.
// Otherwise, as when a library is opened at run time, a single seen case clears the kernel.
bool runs_uninstrumented_code(const WorkerConfig& config, const Target& target, bool has_prebuilt) {
  RemoteRunner runner(config, target);
  Random random(0);
  int seen = 0;
  int unseen = 0;
  int unseen_copies = 0;
  int fatal = 0;
  int64_t drawn = 0;
  for (int draw = 0, cases = 0; draw < max_draws && cases < max_cases; ++draw) {
    const std::optional<Case> c =
        random_case(*target.contract, random, 4 * min_case_elements << draw % 3);
    drawn += c ? c->input_elements() : 0;
    if (drawn > max_drawn_elements) break;
    if (!c || !is_large(*target.contract, *c)) continue;
    ++cases;
    const auto coverage = std::make_unique<Coverage>();
    const Verdict verdict = runner.cover(*c, *coverage);
    if (verdict.was_fatal &&
        (++fatal == max_fatal_cases || verdict.failure.kind == FailureKind::hang))
      break;
    if (std::ranges::any_of(coverage->counts, [](auto ranges) { return ranges > few_runs; })) {
      if (!has_prebuilt || ++seen > max_seen_at_first + 3 * unseen) return false;
      runner.stop();  // A worker's coverage adds up.
    } else if (verdict.has_failed() ? is_about_values(verdict.failure.kind) : verdict.decided > 0) {
      const Work work = work_in(runner, *c);
      unseen += work == Work::each_element;
      unseen_copies += work == Work::bulk_copies;
    }
  }
  if (unseen >= min_unseen) return 3 * unseen >= seen;
  // An ordinary kernel may do its copies by memcpy.
  return has_prebuilt && seen == 0 && unseen + unseen_copies >= min_unseen &&
         !copies_in_bulk(target.module);
}

}  // namespace

std::string coverage_warning(const WorkerConfig& config, const Target& target) {
  const bool is_bundled = target.name != target.declaration.name;
  if (is_bundled) return "";
  const std::vector<std::string> prebuilt = prebuilt_in(target);
  try {
    if (!runs_uninstrumented_code(config, target, !prebuilt.empty())) return "";
  } catch (const std::exception&) {
    // The search has met the same trouble, and reports it.
    return "";
  }
  return fmt::format(
      "{} gives no coverage: its work is done by code that is not instrumented{}.\n"
      "  Its answers and guard pages are checked, but sanitizers do not see that code, "
      "and the search cannot steer through it.\n"
      "  Give shapefuzz the kernel's source files in its place, or in CMake, give the "
      "library's target to shapefuzz_add_fuzzer().",
      target.name, prebuilt.empty() ? "" : " (" + join(prebuilt) + ")");
}

}  // namespace shapefuzz
