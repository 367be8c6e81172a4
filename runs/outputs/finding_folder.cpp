#include "runs/outputs/finding_folder.hpp"

#include "core/formats/case_file.hpp"
#include "core/formats/npy.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "oracles/onnx/export.hpp"
#include "reports/formats/pictures.hpp"
#include "reports/terminal/finding_text.hpp"
#include "runs/outputs/environment.hpp"
#include "support/text/words.hpp"
#include "targets/library/native_reproducer.hpp"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_log = 1 << 16;
constexpr int replays_of_a_flaky_finding = 50;
constexpr double seconds_to_wait_for_a_hang = 5;
constexpr double seconds_to_wait_otherwise = 60;

std::string sanitizer_tool_for(const Failure& failure) {
  const auto says = [&](const char* word) {
    return failure.message.find(word) != std::string::npos;
  };
  if (failure.kind == FailureKind::race)
    return says("barrier") && says("diverg") ? "synccheck" : "racecheck";
  return says("unset") ? "initcheck" : "memcheck";
}

}  // namespace

FindingFolder::FindingFolder(const WorkerConfig& config, const OutputOptions& options,
                             const Target& target, const Finding& finding)
    : config_(config),
      options_(options),
      target_(target),
      finding_(finding),
      folder_(fs::absolute(Path(options.out) / finding.folder())),
      build_{fs::current_path(), target.sources, target.compiler_flags} {}

bool FindingFolder::exports(std::string_view format) const {
  return std::ranges::count(options_.exports, format) > 0;
}

Reproduction FindingFolder::write_replay_script(const std::string& explanation) {
  folder_.write("repro.sh", replay_script(build_.working_folder, config_.installation.program(),
                                          finding_.replay_arguments,
                                          finding_.is_flaky() ? replays_of_a_flaky_finding : 1));
  return {explanation + "`sh repro.sh` replays the case with shapefuzz, as this does:",
          {{"", "sh", replay_command(finding_, "case.json")},
           {"case.json", "json", case_text(finding_.smallest)}}};
}

void FindingFolder::write_report(const std::vector<Reproduction>& reproductions) {
  folder_.write("report.md", report_markdown(finding_, environment_of(target_), reproductions));
}

void FindingFolder::write_evidence() {
  folder_.write("case.json", case_text(finding_.smallest));
  const Failure& failure = finding_.failure;
  folder_.write("log.txt", failure.log.empty()
                               ? fmt::format("{}: {}\n", name_of(failure.kind), failure.message)
                               : failure.log);
  for (const auto& [name, picture] : {std::pair("shapes.svg", shapes_picture(finding_.shapes)),
                                      std::pair("output.svg", output_picture(finding_))}) {
    if (!picture.empty()) folder_.write(name, picture);
  }
}

void FindingFolder::write_essentials() {
  write_evidence();
  write_report({write_replay_script("")});
}

std::string FindingFolder::try_script(const std::string& name, const std::string& script) {
  // Under another name until it has been seen to work.
  const std::string trial = "untried-" + name;
  if (folder_.is_users(trial)) return trial + " is in the way";
  folder_.write(trial, script);
  const CommandResult result =
      run_command({"/bin/sh", folder_.path() / trial},
                  {"ASAN_OPTIONS=symbolize=0", "UBSAN_OPTIONS=symbolize=0"});
  folder_.remove(trial);
  if (result.exit_code == exit_found) {
    folder_.write(name, script);
    return "";
  }
  if (result.exit_code == 0) return "it does not show the fault";
  folder_.write(name + ".log", result.output.substr(0, longest_log));
  return fmt::format("it could not be built or run, as {}.log shows", name);
}

Reproduction FindingFolder::withdraw(const char* source, const std::string& why) {
  folder_.remove(source);
  shortfalls_.push_back("there is no standalone reproducer: " + why);
  return write_replay_script("A standalone reproducer was tried, but " + why + ". ");
}

std::vector<Reproduction> FindingFolder::write_for_cpu(const Reproducer& reproducer) {
  const bool looks_for_leaks = finding_.failure.kind == FailureKind::leak;
  if (exports("gtest")) {
    folder_.write("regression_test.cpp", reproducer.regression_test);
    const std::string why = try_script(
        "regression_test.sh", standalone_script(build_, {"regression_test.cpp",
                                                         {"-lgtest_main", "-lgtest", "-pthread"},
                                                         looks_for_leaks}));
    if (!why.empty()) shortfalls_.push_back("regression_test.cpp was written, but " + why);
  }
  folder_.write("repro.cpp", reproducer.program);
  const std::string script = standalone_script(build_, {"repro.cpp", {}, looks_for_leaks});
  if (const std::string why = try_script("repro.sh", script); !why.empty())
    return {withdraw("repro.cpp", why)};
  return {
      {"`sh repro.sh` needs only a compiler, the kernel's files and the headers in this finding's `shapefuzz` folder. "
       "It was run, and failed. It passes once the fault is fixed.",
       {{"repro.cpp", "cpp", reproducer.program}, {"repro.sh", "sh", script}}},
      {"With shapefuzz:", {{"", "sh", replay_command(finding_, "case.json")}}}};
}

std::vector<Reproduction> FindingFolder::write_for_gpu(const Reproducer& reproducer) {
  if (exports("gtest")) folder_.write("regression_test.cu", reproducer.regression_test);
  const std::string script = gpu_script(build_, "repro.cu", sanitizer_tool_for(finding_.failure));
  folder_.write("repro.cu", reproducer.program);
  if (target_.module.uses_gpu) {
    if (const std::string why = try_script("repro.sh", script); !why.empty())
      return {withdraw("repro.cu", why)};
    return {
        {"`sh repro.sh` builds a standalone reproducer with nvcc and runs it under compute-sanitizer. It was run, and failed.",
         {{"repro.cu", "cpp", reproducer.program}, {"repro.sh", "sh", script}}}};
  }
  folder_.write("gpu.sh", script);
  return {
      write_replay_script("Without a GPU, only shapefuzz's CUDA simulator can show this fault. "),
      {"On a machine with a GPU, `sh gpu.sh` builds a standalone reproducer with nvcc and runs it under compute-sanitizer. "
       "That has not been run for this finding, and a real GPU may hide a race or a short overrun.",
       {{"repro.cu", "cpp", reproducer.program}, {"gpu.sh", "sh", script}}}};
}

double FindingFolder::seconds_for_a_call() const {
  return config_.timeout.value_or(finding_.failure.kind == FailureKind::hang
                                      ? seconds_to_wait_for_a_hang
                                      : seconds_to_wait_otherwise);
}

std::vector<Reproduction> FindingFolder::write_for_library() {
  const NativeReproducer native = make_native_reproducer(
      config_, target_, finding_, static_cast<int>(std::ceil(seconds_for_a_call())));
  if (!native.shortfall.empty()) {
    std::string why = native.shortfall;
    if (!native.program.file.empty()) {
      folder_.write("repro.sh.log", fmt::format("{}\n{}\n{}", native.output.substr(0, longest_log),
                                                native.program.text, native.script));
      why += ", as repro.sh.log shows";
    }
    shortfalls_.push_back("there is no native reproducer: " + why);
    return {
        write_replay_script("No program of the library's own confirms this, since " + why + ". ")};
  }
  folder_.write(native.program.file, native.program.text);
  folder_.write("repro.sh", native.script);
  return {
      {"`sh repro.sh` runs this, which needs only the library:", {native.program}},
      {native.output.empty() ? "It was run, and crashed." : "It was run, and printed:",
       native.output.empty() ? std::vector<Listing>()
                             : std::vector<Listing>{{"", "text", native.output.substr(0, 2000)}}},
      {"With shapefuzz:", {{"", "sh", replay_command(finding_, "case.json")}}}};
}

std::vector<Reproduction> FindingFolder::write_reproducers() {
  if (target_.sources.empty() && exports("gtest"))
    shortfalls_.emplace_back("a prebuilt library gets no GoogleTest test");
  if (is_excess(finding_.failure))
    return {write_replay_script("A standalone reproducer could take the whole machine. ")};
  if (target_.module.is_adapter && !options_.skips_standalone) return write_for_library();
  if (!finding_.sanitizer.empty()) return {write_replay_script("")};
  if (target_.sources.empty() || (options_.skips_standalone && !exports("gtest")))
    return {write_replay_script("")};
  if (const std::string why = why_not_standalone(finding_); !why.empty()) {
    shortfalls_.push_back("there is no standalone reproducer: " + why);
    return {write_replay_script("There is no standalone reproducer, since " + why + ". ")};
  }

  const Reproducer reproducer = reproducer_of(finding_, seconds_for_a_call());
  for (const auto& [name, text] : reproducer.data_files) folder_.write(name, text);
  for (const char* header :
       {"attribute_text.hpp", "backend.hpp", "c_accessors.hpp", "c_api.h", "call.hpp",
        "canaries.hpp", "device.hpp", "dtype.hpp", "real.hpp", "reference.hpp", "shapefuzz.hpp",
        "standalone.hpp", "standalone_tensor.hpp"}) {
    const std::string file = fmt::format("shapefuzz/{}", header);
    folder_.write(file, read_file(config_.installation.include_folder() / file));
  }
  return target_.declaration.capabilities.has_device ? write_for_gpu(reproducer)
                                                     : write_for_cpu(reproducer);
}

void FindingFolder::export_tensors() {
  const Case& c = finding_.smallest;
  if (exports("onnx")) {
    if (!target_.contract->op().is_in_onnx) {
      shortfalls_.push_back(
          fmt::format("there is no ONNX test case, since {} is not ONNX's", c.op.view()));
    } else {
      write_onnx_folder(folder_, c);
    }
  }
  for (std::size_t position = 0; exports("npy") && position < c.inputs.size(); ++position) {
    if (c.has_input(position))
      folder_.write(fmt::format("input_{}_{}.npy", position, finding_.names.inputs[position]),
                    npy_bytes(c.input(position)));
  }
  for (std::size_t index = 0; exports("npy") && index < c.outputs.size(); ++index)
    folder_.write(fmt::format("expected_{}_{}.npy", index, finding_.names.outputs[index]),
                  npy_bytes(c.outputs[index]));
}

std::vector<std::string> FindingFolder::write_everything() {
  write_evidence();
  write_report(write_reproducers());
  export_tensors();
  if (!folder_.spared().empty())
    shortfalls_.push_back("these are not as shapefuzz wrote them, and were left alone: " +
                          join(folder_.spared()));
  return std::move(shortfalls_);
}

}  // namespace shapefuzz
