#include "targets/native/native_kind.hpp"

#include "targets/common/reproducer_writer.hpp"
#include "targets/native/coverage_warning.hpp"
#include "targets/toolchain/pytorch.hpp"

namespace shapefuzz {
namespace {

std::string gcc_version() {
  const std::string line = run_command({"g++", "-dumpfullversion"}).output;
  return line.substr(0, line.find('\n'));
}

class NativeKind final : public TargetKind {
 public:
  // `pytorch` is the one that the module is built with, if any.
  explicit NativeKind(std::optional<PyTorch> pytorch = std::nullopt, bool uses_gcc = false)
      : pytorch_(std::move(pytorch)), uses_gcc_(uses_gcc) {}

 private:
  // PyTorch takes most of a second to load.
  KindTraits traits() const override {
    return {.uses_fork_server = pytorch_.has_value(), .takes_large_cases = true};
  }

  Environment describe(const Target& target) const override {
    Environment environment =
        uses_gcc_ ? describe_sources(target, "GCC " + gcc_version()) : describe_sources(target);
    if (target.declaration.capabilities.has_device)
      environment.emplace_back("GPU", "none: the CUDA simulator");
    return environment;
  }

  void write_reproducers(ReproducerWriter& writer) const override {
    const bool needs_gpu = writer.target.declaration.capabilities.has_device;
    if (pytorch_ && needs_gpu && !pytorch_->has_cuda()) {
      return writer.write_replay_script(
          "There is no standalone reproducer, since this PyTorch is not built for a GPU. ");
    }
    const std::optional<std::string> script =
        writer.write_standalone(!pytorch_   ? Flags()
                                : needs_gpu ? pytorch_->gpu_flags()
                                            : pytorch_->flags(),
                                uses_gcc_ ? ScriptTools::of_gcc() : ScriptTools());
    if (!script) return;
    writer.folder.write("gpu.sh", *script);
    writer.write_replay_script(
        "Without a GPU, only shapefuzz's CUDA simulator can show this fault. ");
    writer.reproductions.back().explanation +=
        " With one, `sh gpu.sh` runs it under compute-sanitizer, which has not been tried.";
  }

  std::string warning_about(const WorkerConfig& config, const Target& target) const override {
    return coverage_warning(config, target);
  }

  std::optional<PyTorch> pytorch_;
  bool uses_gcc_;
};

class NativeBuilder final : public TargetBuilder {
 public:
  explicit NativeBuilder(Instrumentation instrumentation) : instrumentation_(instrumentation) {}

  Module build(const Installation& installation, const std::vector<Path>& files,
               const std::vector<std::string>& flags) const override {
    const BuildArguments arguments = sort_arguments(files, flags);
    const std::optional<PyTorch> pytorch =
        PyTorch::needed_by(arguments, chosen_python(installation));
    Module module = pytorch
                        ? compile_with_pytorch(installation, *pytorch, arguments, instrumentation_)
                        : compile_module(installation, arguments, instrumentation_);
    module.kind = std::make_shared<NativeKind>(pytorch, instrumentation_.uses_gcc);
    return module;
  }

  std::vector<Target> bundled(const WorkerConfig& config, const Manifest& manifest) const override {
    if (manifest.arguments.empty()) return {};
    return instrumentation_ == Instrumentation() ? as_installed(config, manifest)
                                                 : rebuilt(config, manifest);
  }

  std::vector<std::string> options() const override {
    if (instrumentation_.prefers_nvcc) return {"--compiler", "nvcc"};
    if (instrumentation_.uses_gcc) return {"--compiler", "gcc"};
    if (instrumentation_.sanitizer == Sanitizer::address) return {};
    return {"--sanitizer", name_of(instrumentation_.sanitizer)};
  }

  std::string limitation() const override {
    if (instrumentation_.prefers_nvcc) return "--compiler nvcc is for CUDA kernels";
    if (instrumentation_.uses_gcc)
      return "--compiler gcc is for CPU kernels that shapefuzz compiles";
    if (instrumentation_ == Instrumentation()) return "";
    return fmt::format("--sanitizer {} is for CPU kernels that shapefuzz compiles",
                       name_of(instrumentation_.sanitizer));
  }

 private:
  static std::vector<Target> as_installed(const WorkerConfig& config, const Manifest& manifest) {
    Module module = manifest.module;
    module.kind = native_kind();
    std::vector<Target> targets = targets_in(config, module, manifest.backend + ".");
    for (Target& target : targets) {
      if (std::filesystem::exists(target.declaration.file))
        target.sources = {target.declaration.file};
    }
    return targets;
  }

  // Compiles the backend's kernels again, from the sources that its manifest names. nvcc concerns
  // only those for CUDA, and a sanitizer only the others.
  std::vector<Target> rebuilt(const WorkerConfig& config, Manifest manifest) const {
    const bool wants_cuda = instrumentation_.prefers_nvcc;
    if (!wants_cuda) std::erase_if(manifest.arguments, is_cuda_file);
    const auto declares_kernels = [&](const std::string& word) {
      return word.ends_with(wants_cuda ? ".cu" : ".cpp") &&
             read_file(word).find("SHAPEFUZZ_KERNEL") != std::string::npos;
    };
    if (std::ranges::none_of(manifest.arguments, declares_kernels)) return {};
    std::vector<Target> targets = targets_in(
        config, build(config.installation, {}, manifest.arguments), manifest.backend + ".");
    std::erase_if(targets, [&](const Target& target) {
      return target.declaration.capabilities.has_device != wants_cuda;
    });
    return targets;
  }

  Instrumentation instrumentation_;
};

}  // namespace

std::shared_ptr<const TargetKind> native_kind() { return std::make_shared<NativeKind>(); }

std::unique_ptr<TargetBuilder> native_builder(Instrumentation instrumentation) {
  return std::make_unique<NativeBuilder>(instrumentation);
}

}  // namespace shapefuzz
