#include "targets/gpu/gpu_kind.hpp"

#include "targets/common/reproducer_writer.hpp"
#include "targets/gpu/gpu_steps.hpp"
#include "targets/toolchain/build.hpp"
#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/pytorch.hpp"

namespace shapefuzz {
namespace {

std::string gpu_name() {
  const CommandResult result = run_command(
      {"/bin/sh", "-c", "nvidia-smi --query-gpu=name,driver_version --format=csv,noheader"});
  return result.exit_code == 0 ? result.output.substr(0, result.output.find('\n')) : "unknown";
}

class GpuKind final : public TargetKind {
 public:
  // These are flags that the module was built with, and that the user did not give.
  explicit GpuKind(Flags implied_flags) : implied_flags_(std::move(implied_flags)) {}

 private:
  WorkerLaunch launch(const Installation& installation, const Module& module,
                      Copies copies) const override {
    WorkerLaunch launch = TargetKind::launch(installation, module, copies);
    // The driver maps memory in ASan's shadow gap.
    launch.environment["ASAN_OPTIONS"] = "protect_shadow_gap=0:replace_intrin=0:detect_leaks=0";
    // Lazy loading would count towards a call's time.
    launch.environment["CUDA_MODULE_LOADING"] = "EAGER";
    return launch;
  }

  // A new worker has to make the GPU's context again.
  KindTraits traits() const override {
    return {.is_instrumented = false, .restart_cost = 3, .shares_a_device = true, .device = "gpu"};
  }

  Environment describe(const Target& target) const override {
    Environment environment = describe_sources(target);
    if (target.declaration.capabilities.has_device) environment.emplace_back("GPU", gpu_name());
    return environment;
  }

  void write_reproducers(ReproducerWriter& writer) const override {
    const std::optional<std::string> script = writer.write_standalone(implied_flags_);
    if (!script || !writer.keep_if_it_fails("repro.cu", *script)) return;
    writer.offer_replay_command();
    writer.reproductions.push_back(
        {"`sh repro.sh`, in the finding's folder, builds a standalone reproducer with nvcc and runs it under compute-sanitizer. It was run, and failed."});
  }

  Flags implied_flags_;
};

class GpuBuilder final : public TargetBuilder {
  // Throws Error, before compiling, if there is no GPU.
  Module build(const Installation& installation, const std::vector<Path>& files,
               const std::vector<std::string>& flags) const override {
    Toolchain toolchain = {.installation = installation};
    toolchain.gpu_architecture = find_gpu_architecture(toolchain);
    BuildArguments arguments = sort_arguments(files, flags);
    if (!arguments.has_cuda()) fail("--device gpu needs a .cu file");
    const std::optional<PyTorch> pytorch =
        PyTorch::needed_by(arguments, chosen_python(installation));
    const Flags implied_flags = pytorch ? pytorch->gpu_flags() : Flags();
    arguments.add(implied_flags);
    Module module = build_module(toolchain, user_cache_folder(), arguments,
                                 {gpu_compile_recipe, gpu_link_recipe, gpu_module_in})
                        .module;
    module.kind = std::make_shared<GpuKind>(implied_flags);
    return module;
  }

  std::vector<Target> bundled(const WorkerConfig& config, const Manifest& manifest) const override {
    if (std::ranges::none_of(manifest.arguments, is_cuda_file)) return {};
    std::vector<Target> targets = targets_in(
        config, build(config.installation, {}, manifest.arguments), manifest.backend + ".");
    std::erase_if(targets,
                  [](const Target& target) { return !target.declaration.capabilities.has_device; });
    return targets;
  }

  std::vector<std::string> options() const override { return {"--device", "gpu"}; }
  std::string limitation() const override { return "--device gpu is for CUDA kernels"; }
};

}  // namespace

std::unique_ptr<TargetBuilder> gpu_builder() { return std::make_unique<GpuBuilder>(); }

}  // namespace shapefuzz
