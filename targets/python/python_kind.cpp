#include "targets/python/python_kind.hpp"

#include <regex>

#include "fuzzers/supervisor/remote_runner.hpp"
#include "reports/reproducers/example.hpp"
#include "reports/reproducers/native.hpp"
#include "reports/reproducers/python_test.hpp"
#include "support/os/repository.hpp"
#include "support/text/json.hpp"
#include "support/text/shell_text.hpp"
#include "targets/common/reproducer_writer.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// Returns the worker's name for it.
const char* mode_of(PythonDevice device) {
  return std::array{"sim", "nvcc", "gpu"}[static_cast<int>(device)];
}

// Returns PYTHONPATH with the folder first. A wheel has no folder for its package, which is
// installed already, and Python passes over one that is missing.
std::string python_path(const Path& folder) { return with_folder_first("PYTHONPATH", folder); }

class PythonKind final : public TargetKind {
 public:
  PythonKind(std::vector<Path> files, PythonDevice device)
      : files_(std::move(files)), device_(device), has_gpu_(device == PythonDevice::gpu) {}

  WorkerLaunch launch(const Installation& installation, const Module& module,
                      Copies) const override {
    WorkerLaunch launch{
        {chosen_python(installation), "-m", "shapefuzz._worker", module.library, mode_of(device_)}};
    launch.command.insert(launch.command.end(), files_.begin(), files_.end());
    launch.environment["PYTHONPATH"] = python_path(installation.library_folder() / "python");
    // Workers are forked, which a pool of threads would not survive.
    for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                             "TORCHINDUCTOR_COMPILE_THREADS"})
      launch.environment[name] = "1";
    launch.environment["PYTHONUNBUFFERED"] = "1";
    return launch;
  }

  // Importing PyTorch takes seconds, and a fork of it is still large. A GPU's context cannot be
  // forked.
  KindTraits traits() const override {
    return {.is_instrumented = false,
            .has_native_stack = false,
            .uses_fork_server = !has_gpu_,
            .waits_for_threads = false,
            .restart_cost = has_gpu_ ? 20 : 2,
            .shares_a_device = has_gpu_,
            .device = has_gpu_ ? "gpu" : "",
            .takes_large_cases = !has_gpu_};
  }

  // A dying worker has faulthandler print its frames, innermost first.
  std::optional<Frame> site_in(std::string_view output) const override {
    static const std::regex frame(R"re(\n  File "([^"\n]*)", line (\d+) in (\S+))re");
    static const std::regex is_machinery(
        R"(^<|/shapefuzz/_[^/]*(/[^/]*)?$|-packages/(torch|triton|numpy)/|/python[0-9.]*/ctypes/)");
    for (std::cregex_iterator match(output.begin(), output.end(), frame), end; match != end;
         ++match) {
      if (!std::regex_search(match->str(1), is_machinery))
        return Frame{match->str(3), match->str(1), std::stoi(match->str(2))};
    }
    return std::nullopt;
  }

  Environment describe(const Target& target) const override {
    Environment environment = {{"Packages", target.declaration.library_version}};
    if (is_simulated(target)) environment.emplace_back("GPU", "none: shapefuzz's simulator");
    return environment;
  }

  void write_reproducers(ReproducerWriter& writer) const override {
    if (writer.options.wants_gtest)
      writer.shortfalls.emplace_back("a Python kernel gets no GoogleTest test");
    if (!writer.options.wants_standalone) return writer.write_replay_script();
    const NativeCall call =
        RemoteRunner(writer.config, writer.target).write_native(writer.finding.smallest).kernel;
    if (const std::string why = why_no_python_test(
            writer.finding, call, writer.target.declaration.capabilities.has_device);
        !why.empty()) {
      return writer.forgo_standalone(why);
    }
    const Json described = describe_test(writer);
    const PythonTestFile test = {writer.target.declaration.file, described["module"],
                                 described["folder"].get<std::string>()};
    write_example(writer, call, described["excerpt"], test.folder);
    writer.folder.write(
        "repro.py", python_test_program(writer.finding, test, call,
                                        static_cast<int>(std::ceil(writer.seconds_for_a_call()))));
    if (is_simulated(writer.target)) {
      writer.write_replay_script("Without a GPU, only shapefuzz's simulator can show this fault. ");
      writer.reproductions.back().explanation +=
          " With one, `python repro.py` runs the test file's kernel, which has not been tried.";
    } else if (writer.keep_if_it_fails(
                   "repro.py",
                   native_python_script(files_, chosen_python(writer.config.installation),
                                        native_fault_status))) {
      writer.offer_replay_command();
      writer.reproductions.push_back(
          {"`sh repro.sh`, in the finding's folder, needs only the test file and your packages, and passes once they are fixed."});
    }
  }

 private:
  // Returns what python/shapefuzz/_excerpt.py says of the target's test.
  static Json describe_test(const ReproducerWriter& writer) {
    const Installation& installation = writer.config.installation;
    const ScratchFolder scratch;
    const Path out = scratch.path() / "test.json";
    const CommandResult result =
        run_command({chosen_python(installation), "-m", "shapefuzz._excerpt",
                     writer.target.declaration.file, writer.target.declaration.name, out},
                    {"PYTHONPATH=" + python_path(installation.library_folder() / "python")});
    if (result.exit_code != 0)
      fail("cannot read {} again:\n{}", writer.target.declaration.file, result.output);
    return Json::parse(read_file(out));
  }

  // The excerpt may import modules from `folder`, as its test file does.
  void write_example(ReproducerWriter& writer, const NativeCall& call, const std::string& excerpt,
                     const Path& folder) const {
    if (excerpt.empty() || !can_have_example(writer.finding)) return;
    const std::string python = chosen_python(writer.config.installation);
    const Listing program = {"example.py", "python", python_example(writer.finding, excerpt, call)};
    const bool can_run = !is_simulated(writer.target);
    if (can_run) {
      const ScratchFolder scratch;
      write_file(scratch.path() / program.file, program.text);
      if (!writer.example_shows_fault(
              run_command({"timeout", std::to_string(writer.seconds_for_a_call()), python,
                           scratch.path() / program.file},
                          {"PYTHONPATH=" + python_path(folder)})))
        return;
    }
    const Command path = with_relative_paths({folder});
    writer.offer_example(program,
                         (path[0] == "." ? "" : "PYTHONPATH=" + shell_text(path) + " ") +
                             (can_run ? "" : "CUDA_LAUNCH_BLOCKING=1 ") + "python example.py",
                         can_run);
  }

  bool is_simulated(const Target& target) const {
    return !has_gpu_ && target.declaration.capabilities.has_device;
  }

  std::vector<Path> files_;
  PythonDevice device_;
  bool has_gpu_;
};

class PythonBuilder final : public TargetBuilder {
 public:
  explicit PythonBuilder(PythonDevice device) : device_(device) {}

  Module build(const Installation& installation, const std::vector<Path>& files,
               const std::vector<std::string>& /*flags*/) const override {
    std::vector<Path> whole;
    for (const Path& file : files) {
      if (!is_regular_file(file)) fail("there is no file {}", file.string());
      whole.push_back(absolute(file).lexically_normal());
    }
    return {.library = installation.library_folder() / "libshapefuzz_python.so",
            .kind = std::make_shared<PythonKind>(whole, device_)};
  }

  std::vector<Target> bundled(const WorkerConfig&, const Manifest&) const override { return {}; }
  std::vector<std::string> options() const override {
    if (device_ == PythonDevice::gpu) return {"--device", "gpu"};
    if (device_ == PythonDevice::simulator_with_nvcc) return {"--compiler", "nvcc"};
    return {};
  }
  std::string limitation() const override { return ""; }
  const char* declaration() const override { return "@shapefuzz.kernel"; }

 private:
  PythonDevice device_;
};

}  // namespace

std::unique_ptr<TargetBuilder> python_builder(PythonDevice device) {
  return std::make_unique<PythonBuilder>(device);
}

}  // namespace shapefuzz
