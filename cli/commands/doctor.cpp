// Implements `shapefuzz doctor`, which tries each part that shapefuzz needs, and says how to fix
// any that does not work.

#include <sstream>

#include "cli/commands/commands.hpp"
#include "cli/commands/doctor_trials.hpp"
#include "support/text/colour.hpp"
#include "support/text/words.hpp"
#include "targets/emulated/guest_steps.hpp"
#include "targets/gpu/compute_sanitizer.hpp"
#include "targets/gpu/gpu_steps.hpp"
#include "targets/library/library_kind.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// A compiler's errors can be long, and would push the other rows off the screen.
constexpr int max_lines_per_part = 8;

constexpr const char* sanitizer_remedy =
    "If it cannot map its memory, lift any limit on addresses (ulimit -v unlimited), or as root run "
    "'sysctl vm.mmap_rnd_bits=28'. If a file is missing, build or install "
    "shapefuzz again.";

// This is thrown for an optional part that this machine lacks, which does not count as broken. The
// message says how to get the part.
struct Absent : Error {
  using Error::Error;
};

// Returns what `find` returns. If that throws Error, this throws Absent, with `meaning` first.
template <class Find>
auto find_or_throw_absent(const char* meaning, const Find& find) {
  try {
    return find();
  } catch (const Error& error) {
    throw Absent(fmt::format("{}\n{}", meaning, error.what()));
  }
}

class Doctor {
 public:
  int run() {
    const bool has_llvm = find_llvm_folder().has_value();
    if (has_llvm) catalog_.emplace();
    const bool compiles = check("compiler", true, try_compiler, has_llvm ? llvm_remedy() : "");
    const bool symbolizes = check(
        "symbolizer", compiles, with_message("finds source lines", try_symbolizer), llvm_remedy());
    check("reproducers", compiles, with_message("link with ASan and UBSan", try_sanitizer_runtimes),
          llvm_remedy());
    const bool runs_kernels = check_kernels(compiles);
    check_sanitizers(runs_kernels && symbolizes);
    check_other_builds(runs_kernels && symbolizes);
    check_cuda(runs_kernels && symbolizes);
    check_libraries(symbolizes);

    fmt::print("\n{}\n",
               broken_ == 0 ? "Nothing is broken." : counted(broken_, "part") + " to fix.");
    return broken_ == 0 ? exit_nothing_new : exit_found;
  }

 private:
  // A trial returns the text to show if the part works, and throws if it does not.
  using Trial = std::function<std::string()>;
  using enum TrialKernels::Language;

  static Trial with_message(const char* success, const std::function<void()>& trial) {
    return [=] {
      trial();
      return success;
    };
  }

  static void print_row(const char* state, Colour colour, const std::string& part,
                        const std::string& text) {
    std::istringstream lines(text);
    std::string line;
    std::getline(lines, line);
    fmt::print("{} {:<18} {}\n", coloured(fmt::format("{:<7}", state), colour), part,
               printable(line));
    for (int count = 1; count < max_lines_per_part && std::getline(lines, line); ++count)
      fmt::print("          {}\n", printable(line));
  }

  // Runs a trial, prints its row, and returns whether the part works.
  bool check(const std::string& part, bool can_be_tried, const Trial& trial,
             const std::string& remedy) {
    if (!can_be_tried) {
      print_row("untried", Colour::yellow, part, "needs what is broken above");
      return false;
    }
    try {
      print_row("ok", Colour::green, part, trial());
      return true;
    } catch (const Absent& absence) {
      print_row("absent", Colour::yellow, part, absence.what());
    } catch (const std::exception& error) {
      ++broken_;
      print_row("BROKEN", Colour::red, part, error.what());
      if (!remedy.empty()) fmt::print("        To fix it: {}\n", remedy);
    }
    return false;
  }

  bool check_kernels(bool can_be_tried) {
    const auto trial = [&] { kernels_.emplace(*catalog_, Selection(), cpp).expect_pass(); };
    return check("kernels", can_be_tried, with_message("compile, load and pass", trial),
                 std::string("If the cache cannot be written, set XDG_CACHE_HOME to a folder that "
                             "can. As for the worker: ") +
                     sanitizer_remedy);
  }

  void check_sanitizers(bool can_be_tried) {
    const auto check_one = [&](const char* part, const char* success, Sanitizer sanitizer,
                               const char* kernel, FailureKind kind) {
      const auto trial = [&] {
        if (sanitizer == Sanitizer::address) return kernels_->expect_failure(kernel, kind);
        const TrialKernels rebuilt(*catalog_, {.sanitizer = name_of(sanitizer)}, cpp);
        rebuilt.expect_pass();
        rebuilt.expect_failure(kernel, kind);
      };
      check(part, can_be_tried, with_message(success, trial), sanitizer_remedy);
    };
    check_one("ASan", "caught an overrun", Sanitizer::address, "overruns_the_heap",
              FailureKind::memory);
    check_one("UBSan", "caught an overflow", Sanitizer::address, "overflows",
              FailureKind::undefined);
    check_one("ThreadSanitizer", "caught a race", Sanitizer::thread, "races", FailureKind::race);
    check_one("MemorySanitizer", "caught a read of unset memory", Sanitizer::memory, "reads_unset",
              FailureKind::undefined);
  }

  void check_other_builds(bool can_be_tried) {
    const auto try_with = [&](const Selection& selection) {
      const TrialKernels kernels(*catalog_, selection, cpp);
      kernels.expect_pass();
      kernels.expect_failure("overflows", FailureKind::undefined);
      return "runs a kernel, and caught an overflow";
    };
    constexpr const char* gcc_remedy =
        "Only --compiler gcc needs it. On Debian or Ubuntu, install g++.";
    const auto try_gcc = [&] {
      if (programs_on_path("g++").empty()) throw Absent(gcc_remedy);
      return try_with({.compiler = "gcc"});
    };
    check("GCC", can_be_tried, try_gcc, gcc_remedy);

    for (const EmulatedCpu& cpu : emulated_cpus()) {
      const auto trial = [&] {
        if (!cpu.is_this_machines())
          find_or_throw_absent("It is optional.", [&] { require_tools_for(cpu); });
        return try_with({.cpu = cpu.name});
      };
      check(cpu.name, can_be_tried, trial, cpu.remedy());
    }

    const auto try_openmp = [&] {
      if (!has_openmp()) throw Absent("Only kernels with -fopenmp need it. " + openmp_remedy());
      TrialKernels(*catalog_, {.compiler_flags = {"-fopenmp"}}, cpp).expect_pass();
      return "runs a parallel loop";
    };
    check("OpenMP", can_be_tried, try_openmp, openmp_remedy());
  }

  void check_cuda(bool can_be_tried) {
    const auto simulate = [&] {
      const Path toolkit = find_cuda_toolkit(installation_);
      if (toolkit.empty()) throw Absent(cuda_remedy());
      const TrialKernels kernels(*catalog_, {}, cuda);
      kernels.expect_pass();
      kernels.expect_failure("races", FailureKind::race);
      return "caught a race, with the toolkit in " + toolkit.string();
    };
    check("CUDA simulator", can_be_tried, simulate,
          cuda_remedy() + " If a file of shapefuzz's is missing, build or install it again.");

    const auto run_on_gpu = [&] {
      const std::string architecture = find_or_throw_absent(
          "Only --device gpu needs one, with its driver and the whole toolkit.",
          [&] { return find_gpu_architecture({installation_}); });
      TrialKernels(*catalog_, {.device = "gpu"}, cuda).expect_pass();
      return "ran a kernel on " + architecture;
    };
    check("GPU", can_be_tried, run_on_gpu,
          "Install the whole CUDA toolkit, with nvcc, and a driver that is at least as new.");

    const auto ask_version = [] {
      const Path program =
          find_or_throw_absent("Only --compute-sanitizer needs it.", compute_sanitizer_path);
      const CommandResult result = run_command({program, "--version"});
      if (result.exit_code != 0) fail("{} does not start\n{}", program.string(), result.output);
      return "starts, as " + program.string();
    };
    check("compute-sanitizer", can_be_tried, ask_version,
          "Install it again, from the CUDA toolkit.");
  }

  void check_libraries(bool can_be_tried) {
    for (const Manifest& manifest : library_manifests(installation_)) {
      const std::string& name = manifest.backend;
      const auto trial = [&] {
        if (manifest.module.library.empty()) throw Absent(manifest.remedy);
        return try_library(*catalog_, manifest) + " answers, and its reproducers run";
      };
      check(
          name, can_be_tried || manifest.module.library.empty(), trial,
          fmt::format("In shapefuzz's checkout, run ./dev build {0}, or ./dev build {0}=FOLDER for "
                      "your own build of it.",
                      name));
    }
  }

  const Installation installation_ = Installation::of_this_program();
  // These two need LLVM, so they are made only once it has been found.
  std::optional<Catalog> catalog_;
  std::optional<TrialKernels> kernels_;
  int broken_ = 0;
};

}  // namespace

int run_doctor(const Arguments& /*arguments*/) { return Doctor().run(); }

}  // namespace shapefuzz
