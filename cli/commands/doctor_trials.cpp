#include "cli/commands/doctor_trials.hpp"

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/triage/description.hpp"
#include "targets/library/native_reproducer.hpp"
#include "targets/toolchain/compile.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// A trial reproducer makes one small call, so this limit is reached only if the library hangs.
constexpr int seconds_for_a_call = 60;
// passing_case() starts with tiny cases, and doubles their size at intervals, since a signature may
// allow only larger ones.
constexpr int max_attempts = 2000;
constexpr int attempts_per_size = 500;
constexpr int first_volume = 32;

constexpr const char* kernel_macro = R"(#include <shapefuzz/shapefuzz.hpp>
#define TRIAL(name, statements)                        \
  SHAPEFUZZ_KERNEL(name, "Neg(x: f32[1]) -> y") {      \
    const float* x = call.in<float>("x");              \
    float* y = call.out<float>("y");                   \
    statements;                                        \
  }
)";

constexpr const char* cpp_kernels = R"(#include <pthread.h>
static volatile int one = 1;
static void* store(void* y) { return *static_cast<volatile float*>(y) = one, nullptr; }
TRIAL(right, _Pragma("omp parallel for") for (int i = 0; i < 2; ++i) if (i == 1) *y = -*x)
TRIAL(overruns_the_heap, volatile float* heap = new float[1]; *y = heap[one])
TRIAL(overflows, one = one + 0x7fffffff)
TRIAL(reads_unset, volatile int* heap = new int; *y = -*x; if (*heap == 7) one = 2)
TRIAL(races, pthread_t other; pthread_create(&other, nullptr, store, y); store(y); pthread_join(other, nullptr))
)";

constexpr const char* cuda_kernels =
    R"(__global__ void negate(const float* x, float* y) { *y = threadIdx.x - *x; }
TRIAL(right, (negate<<<1, 1>>>(x, y)))
TRIAL(races, (negate<<<1, 2>>>(x, y)))
)";

std::string output_of(const Command& command, const std::vector<std::string>& environment = {}) {
  const CommandResult result = run_command(command, environment);
  if (result.exit_code != 0)
    fail("{} ended with status {}\n{}", command[0], result.exit_code, result.output);
  return result.output;
}

Path build(const ScratchFolder& scratch, const char* source, const Command& flags) {
  const Path file = scratch.path() / "trial.cpp";
  Path built = scratch.path() / "trial";
  write_file(file, source);
  Command command = {llvm_program("clang++"),
                     "--ld-path=" + llvm_program("ld.lld").string(),
                     "-std=c++20",
                     "-g",
                     file,
                     "-o",
                     built};
  command.insert(command.end(), flags.begin(), flags.end());
  output_of(command);
  return built;
}

}  // namespace

std::string try_compiler() {
  const ScratchFolder scratch;
  output_of({build(scratch, "#include <new>\nint main() { delete new int; }\n", {})});
  const std::string version = output_of({llvm_program("clang++"), "--version"});
  return version.substr(0, version.find('\n')) + ", in " +
         llvm_program("clang++").parent_path().string();
}

void try_symbolizer() {
  constexpr std::uintptr_t address = 0x10000;
  const ScratchFolder scratch;
  const Path library = build(scratch, "void trial() {}\n",
                             {"-shared", "-nostdlib", fmt::format("-Wl,-Ttext={:#x}", address)});
  const Frame frame = Symbolizer(symbolizer_path).frames_at(library, address).front();
  if (frame.function != "trial" || frame.line != 1)
    fail("{} does not find a function's line", symbolizer_path().string());
}

void try_sanitizer_runtimes() {
  const ScratchFolder scratch;
  output_of({build(scratch, "int main() {}\n", {"-fsanitize=address,undefined"})},
            {"ASAN_OPTIONS=detect_leaks=0"});
}

bool has_openmp() {
  const ScratchFolder scratch;
  write_file(scratch.path() / "trial.cpp",
             "#include <omp.h>\nint main() { return omp_get_thread_num(); }\n");
  return run_command({llvm_program("clang++"), "-fopenmp", scratch.path() / "trial.cpp", "-o",
                      scratch.path() / "trial"})
             .exit_code == 0;
}

TrialKernels::TrialKernels(const Catalog& catalog, Selection selection, Language language)
    : catalog_(catalog) {
  const bool is_cuda = language == Language::cuda;
  const Path file = scratch_.path() / (is_cuda ? "trial.cu" : "trial.cpp");
  write_file(file, std::string(kernel_macro) + (is_cuda ? cuda_kernels : cpp_kernels));
  selection.words = {file};
  targets_ = catalog.prepare(selection);
}

Verdict TrialKernels::run(const std::string& kernel) const {
  const Target& target = *std::ranges::find(targets_, kernel, &Target::name);
  Case c{.op = "Neg"};
  c.set_input(0, Tensor::zeros(DType::f32, {1}));
  c.input(0).set_real(0, 2);
  return RemoteRunner(catalog_.config(), target).run_case(c, {});
}

void TrialKernels::expect_pass() const {
  if (const Verdict verdict = run("right"); verdict.outcome != Outcome::passed)
    fail("a right kernel did not pass: {}{}", verdict.failure.message, verdict.note);
}

void TrialKernels::expect_failure(const std::string& kernel, FailureKind kind) const {
  const Verdict verdict = run(kernel);
  if (!verdict.has_failed() || verdict.failure.kind != kind)
    fail("the kernel '{}' was not reported as '{}'\n{}", kernel, name_of(kind),
         verdict.failure.message);
}

std::string try_library(const Catalog& catalog, const Manifest& library) {
  Target target = catalog.find({.words = {library.backend}}).targets.at(0);
  target.prepare();
  RemoteRunner runner(catalog.config(), target);
  const std::optional<Finding> finding = passing_case(runner);
  if (!finding) fail("{} passes no case", target.name);
  const NativeReproducer tried = try_plan(
      library,
      {*finding, runner.write_native(finding->smallest).kernel, false, false, seconds_for_a_call});
  if (!tried.has_passed) fail("it can be fuzzed, but its reproducers do not run\n{}", tried.output);
  return target.declaration.library_version;
}

std::optional<Finding> passing_case(RemoteRunner& runner) {
  Random random(stable_hash(runner.target().name));
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    const std::optional<Case> c =
        random_case(*runner.target().contract, random, first_volume << attempt / attempts_per_size);
    if (!c || c->input(0).size() < 2 || c->input(0).is_uniform()) continue;
    const Verdict verdict = runner.run_case(*c, {.with_short_timeout = true});
    if (verdict.outcome != Outcome::passed || verdict.decided == 0) continue;
    Finding finding{.failure = {FailureKind::wrong_value}, .smallest = *c};
    describe(finding, runner, *c);
    if (!finding.expected.back().has_other_answers) return finding;
  }
  return std::nullopt;
}

}  // namespace shapefuzz
