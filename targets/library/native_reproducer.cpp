#include "targets/library/native_reproducer.hpp"

#include "fuzzers/supervisor/remote_runner.hpp"

#include "reports/reproducers/reproducer.hpp"
#include "targets/toolchain/scripts.hpp"

namespace shapefuzz {
namespace {

// A larger program would be slow to compile, and of no use in a bug report.
constexpr std::size_t max_program_bytes = 8 << 20;
// A script gets this long, on top of the call's own limit, to compile and to load the library.
constexpr int seconds_to_build_and_load = 120;

// Returns whether the program's output shows the finding's kind of failure. A mistake in the
// program could also make it fail, but is unlikely to do so in the same way.
bool fails_the_same_way(FailureKind kind, const std::string& output) {
  const auto says = [&](std::string_view what) {
    return output.find(fmt::format("FAULT {}", what)) != std::string::npos;
  };
  // Without guard pages, a stray access may just as well give a wrong answer.
  if (kind == FailureKind::memory) return !says("rejected-valid") && !says("accepted-invalid");
  if (is_fatal(kind)) return !says("");
  return says(is_about_outputs(kind) ? "wrong-value" : name_of(kind));
}

}  // namespace

NativeReproducer try_plan(const Manifest& library, const NativePlan& plan) {
  NativeReproducer tried =
      library.python.empty()
          ? NativeReproducer{{"repro.cpp", "cpp", cpp_program(plan)},
                             native_cpp_script(library.reproducer_flags, native_fault_status)}
          : NativeReproducer{{"repro.py", "python", python_program(plan)},
                             native_python_script({}, library.python, native_fault_status)};
  if (tried.program.text.size() > max_program_bytes)
    return {.shortfall = "its tensors are too large to write out"};

  const ScratchFolder scratch;
  write_file(scratch.path() / tried.program.file, tried.program.text);
  write_file(scratch.path() / "repro.sh", tried.script);
  // The timeout keeps a library that hangs only outside shapefuzz from stalling the run.
  const CommandResult result =
      run_command({"timeout", std::to_string(plan.seconds_for_a_call + seconds_to_build_and_load),
                   "/bin/sh", scratch.path() / "repro.sh"});
  tried.output = result.output;
  tried.has_passed = result.exit_code == 0;
  if (result.exit_code != exit_found) {
    tried.shortfall =
        result.exit_code == 0 ? "it does not show the fault" : "it could not be built or run";
  } else if (!fails_the_same_way(plan.finding.failure.kind, result.output)) {
    tried.shortfall = "it fails in another way";
  }
  return tried;
}

NativeReproducer make_native_reproducer(const WorkerConfig& config, const Manifest& library,
                                        const Target& target, const Finding& finding,
                                        int seconds_for_a_call) {
  const FailureKind kind = finding.failure.kind;
  // Where there are several right answers, a program can still check the shapes.
  if (std::string why = why_not_standalone(finding);
      !why.empty() && (finding.expected.empty() || is_about_outputs(kind)))
    return {.shortfall = why};
  if (!finding.smallest.earlier.empty()) return {.shortfall = "the fault needs earlier calls"};
  if (kind == FailureKind::leak) return {.shortfall = "a leak shows only under a sanitizer"};

  const NativeCalls calls = RemoteRunner(config, target).write_native(finding.smallest);
  NativeReproducer first{.shortfall = "the adapter cannot write this call"};
  const auto shows_fault = [&](bool is_inference, bool is_guarded) {
    const NativeCall& call = is_inference ? calls.inference : calls.kernel;
    if (call.body.empty()) return false;
    NativeReproducer tried =
        try_plan(library, {finding, call, is_inference, is_guarded, seconds_for_a_call,
                           target.declaration.library_version});
    if (!tried.shortfall.empty() && !first.program.file.empty()) return false;
    first = std::move(tried);
    return first.shortfall.empty();
  };
  // A crash does not say whether it was in the kernel or in shape inference, so both are tried.
  const bool is_in_inference = finding.failure.is_in_shape_inference;
  if (!is_in_inference &&
      ((kind != FailureKind::memory && shows_fault(false, false)) || shows_fault(false, true)))
    return first;
  if (is_in_inference || is_fatal(kind)) shows_fault(true, false);
  return first;
}

}  // namespace shapefuzz
