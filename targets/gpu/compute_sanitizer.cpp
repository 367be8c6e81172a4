#include "targets/gpu/compute_sanitizer.hpp"

#include <array>
#include <sstream>

#include "core/formats/case_file.hpp"
#include "support/os/process.hpp"
#include "targets/gpu/gpu_steps.hpp"

namespace shapefuzz {
namespace {

struct Tool {
  const char* name;
  FailureKind kind;
};

// The tools run in this order, since the others assume that memcheck has found nothing.
constexpr std::array tools = {
    Tool{"memcheck", FailureKind::memory}, Tool{"initcheck", FailureKind::memory},
    Tool{"synccheck", FailureKind::race}, Tool{"racecheck", FailureKind::race}};

// compute-sanitizer is asked to exit with this status, which the runner never uses, if it finds an
// error.
constexpr int found_errors = 86;
// The runner exits with this status after a fault on the device, which a tool may not count as an
// error that it found.
constexpr int kernel_failed = 1;
// The `timeout` command exits with this.
constexpr int timed_out = 124;

// A tool may slow a kernel by this much.
constexpr double slowdown = 100;
constexpr double default_seconds_allowed = 300;

// Returns the first report as one line, without its backtrace. compute-sanitizer starts each of its
// lines with a row of equals signs.
std::string first_report(const std::string& output) {
  std::istringstream lines(output);
  std::string report;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("=====") || line.ends_with("COMPUTE-SANITIZER")) continue;
    const std::size_t start = line.find_first_not_of("= ");
    if (start == std::string::npos || line.find("Saved host backtrace") != std::string::npos ||
        line.find("SUMMARY:") != std::string::npos) {
      if (report.empty()) continue;
      break;
    }
    report += (report.empty() ? "" : " ") + line.substr(start);
  }
  return report;
}

// Returns whether the report is about compute-sanitizer itself, as when it cannot attach or does
// not support the device.
bool is_tool_error(const std::string& report) {
  return report.starts_with("Internal Sanitizer Error") ||
         (report.starts_with("Error: ") && report.find("Race reported") == std::string::npos &&
          report.find("hazard") == std::string::npos &&
          report.find("terminate successfully") == std::string::npos);
}

}  // namespace

Path compute_sanitizer_path() { return find_cuda_program({}, "compute-sanitizer"); }

ComputeSanitizer::ComputeSanitizer(const Installation& installation,
                                   const std::vector<std::string>& names,
                                   std::optional<double> timeout)
    : program_(compute_sanitizer_path()),
      runner_(installation.library_folder() / "shapefuzz-gpu-runner"),
      names_(names),
      seconds_allowed_(timeout ? slowdown * *timeout : default_seconds_allowed) {}

Verdict ComputeSanitizer::check(const Target& target, const Case& c, Verdict plain) const {
  // A tool has nothing to add to these.
  if (plain.outcome == Outcome::discarded ||
      (plain.has_failed() &&
       (plain.failure.kind == FailureKind::launch || plain.failure.kind == FailureKind::hang)))
    return plain;
  const ScratchFolder scratch;
  const Path case_file = scratch.path() / "case.json";
  write_file(case_file, case_text(c));
  for (const auto& [name, kind] : tools) {
    if (std::ranges::count(names_, name) + std::ranges::count(names_, "all") == 0) continue;
    const CommandResult result =
        run_command({"timeout", "--kill-after=5", fmt::format("{:f}", seconds_allowed_), program_,
                     "--tool", name, "--error-exitcode", std::to_string(found_errors), runner_,
                     target.module.library, target.declaration.name, case_file});
    if (result.exit_code == 0) continue;
    if (result.exit_code == timed_out)
      fail("compute-sanitizer's {} did not finish {} in {:g} s. It gets {:g} times --timeout.",
           name, target.name, seconds_allowed_, slowdown);
    const std::string report = first_report(result.output);
    if ((result.exit_code != found_errors && result.exit_code != kernel_failed) || report.empty() ||
        is_tool_error(report)) {
      fail("compute-sanitizer's {} could not check {}:\n{}", name, target.name, result.output);
    }
    // The tool's report has the source line, and the GPU's own error does not. But the error says
    // better what kind of fault stopped the kernel.
    return {Outcome::failed,
            {.kind = plain.was_fatal ? plain.failure.kind : kind,
             .message = fmt::format("{}: {}", name, report),
             .log = result.output}};
  }
  return plain;
}

}  // namespace shapefuzz
