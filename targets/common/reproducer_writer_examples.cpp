// The part of ReproducerWriter that tries a report's example, and offers it if it shows the fault.

#include <csignal>

#include "reports/reproducers/example.hpp"
#include "support/text/shell_text.hpp"
#include "targets/common/reproducer_writer.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {

void ReproducerWriter::offer_example(const Listing& program, const std::string& command,
                                     bool was_run) {
  folder.write(program.file, program.text);
  if (program.text.size() > max_listing_bytes) return;
  reproductions.push_back(
      {was_run
           ? "Run this where shapefuzz ran. It needs neither shapefuzz nor the test file. It was run, and failed."
           : "Run this where shapefuzz ran. It needs a GPU, but neither shapefuzz nor the test file. It has not been run, and a real GPU may hide a race, an unset value or a short overrun.",
       {program, {"", "sh", command}}});
}

bool ReproducerWriter::example_shows_fault(const CommandResult& result) const {
  if (result.exit_code == 0) return false;
  // An example ends with its verdict. Earlier lines of a traceback only quote its source.
  const std::string& output = result.output;
  const std::string last_line = output.substr(output.rfind('\n', output.size() - 2) + 1);
  if (const std::optional<WrongElement> wrong = first_wrong_element(finding))
    return last_line.find(wrong->name + " is ") != std::string::npos;
  if (finding.failure.kind == FailureKind::rejected_valid)
    return output.find(finding.failure.reason) != std::string::npos;
  const std::array signals = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
  constexpr int status_before_signals = 128;
  return output.find("Sanitizer") != std::string::npos ||
         std::ranges::count(signals, result.exit_code - status_before_signals) > 0;
}

void ReproducerWriter::write_example(const UserBuild& build) {
  const bool is_cuda = target.declaration.capabilities.has_device;
  // A target from the C interface may name no file.
  const Path test = (std::filesystem::current_path() / target.declaration.file).lexically_normal();
  if (!can_have_example(finding) || !is_regular_file(test)) return;
  const Listing program = {is_cuda ? "example.cu" : "example.cpp", "cpp",
                           cpp_example(finding, read_file(test), is_cuda)};
  if (program.text.empty()) return;
  const std::string compile = example_command(build, test, program.file);
  if (compile.empty()) return;
  if (is_cuda) {
    return offer_example(program,
                         fmt::format("{} && compute-sanitizer --tool {} --error-exitcode 1 ./a.out",
                                     compile, sanitizer_tool()),
                         false);
  }
  const ScratchFolder scratch;
  const Path source = scratch.path() / program.file, built = scratch.path() / "a.out";
  write_file(source, program.text);
  const auto run = [&](const std::string& command) {
    const std::string folder_of_clang = llvm_program("clang++").parent_path();
    return run_command(
        {"/bin/sh", "-c",
         shell_text({"export", "PATH=" + folder_of_clang}) + ":\"$PATH\"; " + command},
        {"ASAN_OPTIONS=symbolize=0:detect_leaks=0", "UBSAN_OPTIONS=symbolize=0"});
  };
  if (run(example_command(build, test, source) + " " + shell_text({"-o", built})).exit_code == 0 &&
      example_shows_fault(
          run(fmt::format("timeout {} {}", seconds_for_a_call(), example_run(build.tools, built)))))
    offer_example(program, compile + " && " + example_run(build.tools, "./a.out"), true);
}

}  // namespace shapefuzz
