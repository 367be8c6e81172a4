#include "targets/common/reproducer_writer.hpp"

#include "core/formats/case_file.hpp"
#include "reports/terminal/finding_text.hpp"
#include "support/os/repository.hpp"
#include "support/text/shell_text.hpp"

namespace shapefuzz {
namespace {

constexpr std::size_t max_log_bytes = 1 << 16;
// A reproducer of a hang always waits out its limit, so that limit is short. Any other reproducer
// gets a long one, so that a slow machine is not mistaken for a hang.
constexpr double seconds_to_wait_for_a_hang = 5;
constexpr double seconds_to_wait_otherwise = 60;

}  // namespace

const char* ReproducerWriter::sanitizer_tool() const {
  switch (finding.failure.device_check) {
    case DeviceCheck::unset_memory: return "initcheck";
    case DeviceCheck::divergence: return "synccheck";
    case DeviceCheck::other: break;
  }
  return finding.failure.kind == FailureKind::race ? "racecheck" : "memcheck";
}

double ReproducerWriter::seconds_for_a_call() const {
  return config.timeout.value_or(finding.failure.kind == FailureKind::hang
                                     ? seconds_to_wait_for_a_hang
                                     : seconds_to_wait_otherwise);
}

void ReproducerWriter::write_replay_script(const std::string& explanation) {
  folder.write("repro.sh", replay_script(target.sources, config.installation.program(),
                                         finding.replay_arguments,
                                         finding.is_flaky() ? replays_of_a_flaky_finding : 1));
  offer_replay_command();
  reproductions.push_back(
      {explanation + "`sh repro.sh`, in the finding's folder, replays the case with shapefuzz."});
}

void ReproducerWriter::forgo_standalone(const std::string& why) {
  shortfalls.push_back("there is no standalone reproducer: " + why);
  write_replay_script("There is no standalone reproducer, since " + why + ". ");
}

void ReproducerWriter::offer_replay_command() {
  if (!reproductions.empty()) return;
  reproductions.push_back({"With shapefuzz and the test file:",
                           {{"case.json", "json", case_text(finding.smallest)},
                            {"", "sh", replay_command(finding, "case.json")}}});
}

void ReproducerWriter::write_log(const std::string& name, const std::string& output,
                                 const std::string& footer) {
  folder.write(name, output.substr(0, max_log_bytes) + footer);
}

std::string ReproducerWriter::try_script(const std::string& name, const std::string& script) {
  // The script gets its real name only after it has been seen to work.
  const std::string trial = "untried-" + name;
  if (folder.belongs_to_user(trial)) return trial + " is in the way";
  folder.write(trial, script);
  const CommandResult result =
      run_command({"/bin/sh", folder.path() / trial},
                  {"ASAN_OPTIONS=symbolize=0", "UBSAN_OPTIONS=symbolize=0"});
  folder.remove(trial);
  if (result.exit_code == exit_found) {
    folder.write(name, script);
    return "";
  }
  if (result.exit_code == 0) return "it does not show the fault";
  write_log(name + ".log", result.output);
  return fmt::format("it could not be built or run, as {}.log shows", name);
}

bool ReproducerWriter::keep_if_it_fails(const char* source, const std::string& script) {
  const std::string why = try_script("repro.sh", script);
  if (why.empty()) return true;
  folder.remove(source);
  shortfalls.push_back("there is no standalone reproducer: " + why);
  write_replay_script("A standalone reproducer was tried, but " + why + ". ");
  return false;
}

std::optional<std::string> ReproducerWriter::write_standalone(const Flags& implied_flags,
                                                              const ScriptTools& tools) {
  // The script builds with ASan and UBSan, and would miss what another sanitizer found.
  if (!finding.sanitizer.empty() || target.sources.empty() ||
      (!options.wants_standalone && !options.wants_gtest)) {
    write_replay_script();
    return std::nullopt;
  }
  if (const std::string why = why_not_standalone(finding); !why.empty()) {
    forgo_standalone(why);
    return std::nullopt;
  }
  const Reproducer reproducer = reproducer_of(finding, seconds_for_a_call());
  for (const auto& [name, text] : reproducer.data_files) folder.write(name, text);
  for (const char* header :
       {"attribute_text.hpp", "backend.hpp", "c_accessors.hpp", "c_api.h", "call.hpp",
        "canaries.hpp", "device.hpp", "dlpack.hpp", "dtype.hpp", "float_bits.hpp", "real.hpp",
        "reference.hpp", "repeating_memory.hpp", "shapefuzz.hpp", "standalone.hpp",
        "standalone_tensor.hpp", "tensor_objects.hpp", "torch.hpp", "torch_tensors.hpp"}) {
    const std::string file = fmt::format("shapefuzz/{}", header);
    folder.write(file, read_file(config.installation.include_folder() / file));
  }
  UserBuild build = {target.sources, target.compiler_flags, tools};
  append(build.flags, implied_flags);
  write_example(build);
  if (!target.declaration.capabilities.has_device) {
    write_cpu_program(reproducer, build);
    return std::nullopt;
  }
  if (options.wants_gtest) folder.write("regression_test.cu", reproducer.regression_test);
  folder.write("repro.cu", reproducer.program);
  return gpu_script(build, "repro.cu", sanitizer_tool());
}

void ReproducerWriter::write_cpu_program(const Reproducer& reproducer, const UserBuild& build) {
  const bool looks_for_leaks = finding.failure.kind == FailureKind::leak;
  if (options.wants_gtest) {
    folder.write("regression_test.cpp", reproducer.regression_test);
    const std::string why = try_script(
        "regression_test.sh", standalone_script(build, {"regression_test.cpp",
                                                        {"-lgtest_main", "-lgtest", "-pthread"},
                                                        looks_for_leaks}));
    if (!why.empty()) shortfalls.push_back("regression_test.cpp was written, but " + why);
  }
  folder.write("repro.cpp", reproducer.program);
  const std::string script = standalone_script(build, {"repro.cpp", {}, looks_for_leaks});
  if (!keep_if_it_fails("repro.cpp", script)) return;
  offer_replay_command();
  reproductions.push_back(
      {"`sh repro.sh`, in the finding's folder, needs only a compiler and the kernel's files, and passes once they are fixed."});
}

Environment describe_sources(const Target& target, const std::string& compiler) {
  Environment environment;
  if (!target.sources.empty()) environment.emplace_back("Compiler", compiler);
  if (!target.compiler_flags.empty())
    environment.emplace_back("Flags", shell_text(with_relative_paths(target.compiler_flags)));
  return environment;
}

}  // namespace shapefuzz
