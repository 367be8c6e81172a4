#include "targets/toolchain/cuda_plan.hpp"

#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"
#include "targets/toolchain/cuda_steps.hpp"
#include "targets/toolchain/instrumentation.hpp"
#include "targets/toolchain/nvcc_steps.hpp"

namespace shapefuzz {
namespace {

// Plans the stages for one .cu file.
class CudaPlan {
 public:
  CudaPlan(const Toolchain& toolchain, const BuildArguments& arguments, const Path& source)
      : toolchain_(toolchain),
        arguments_(arguments),
        clang_(toolchain, source, arguments),
        nvcc_(toolchain, source, arguments) {}

  const NvccSteps& nvcc() const { return nvcc_; }

  std::vector<Stage> by_clang(const Path& folder) const {
    std::vector<Stage> stages = {
        {clang_.host_object(folder / "host.bc", folder / "host.d", host_flags()),
         clang_.front_end(folder / "device.bc", folder / "device.d")},
        {clang_.lower(folder / "device.bc", folder / "lowered.bc")},
        objects(folder)};
    // This fails the step where clang has built the file differently, or where PTX can be checked
    // better, so that nvcc gets it.
    if (nvcc_.obstacle(folder).empty())
      stages[1][0].push_back("--host-bitcode=" + (folder / "host.bc").string());
    if (counts_registers(folder)) {
      stages[0].push_back(nvcc_.count_registers(nvcc_.standards().front(), ptxas_log(folder)));
      stages[1][0].push_back(ptxas_option(folder));
    }
    if (toolchain_.defers_kernels)
      append(stages[1][0],
             {"--kernel-script=" + kernel_script(folder), "--kernel-folder=" + folder.string()});
    return stages;
  }

  // Throws Error if nvcc cannot be used.
  std::vector<Stage> by_nvcc(const std::string& standard, const Path& folder) const {
    if (const std::string why = nvcc_.obstacle(folder); !why.empty()) throw Error(why);
    const Path ptx = nvcc_.ptx_in(folder);
    std::vector<Stage> stages = {{nvcc_.split(standard, folder)},
                                 {clang_.host_object_from_nvcc(folder / "host.ii", standard,
                                                               folder / "host.bc", host_flags())},
                                 {clang_.lower(ptx, folder / "lowered.bc")},
                                 objects(folder)};
    if (counts_registers(folder)) {
      stages[1].push_back(nvcc_.count_registers(standard, ptxas_log(folder), ptx));
      stages[2][0].push_back(ptxas_option(folder));
    }
    return stages;
  }

 private:
  Flags host_flags() const { return code_generation + sanitizers(toolchain_) + stop_at_bitcode; }

  Stage objects(const Path& folder) const {
    Stage stage = host_objects(toolchain_, {toolchain_.clang}, arguments_.cpp_flags, folder);
    for (const Copy copy : copies_for(toolchain_)) {
      stage.push_back(clang_.device_object(folder / "lowered.bc",
                                           file_of(folder, "device", copy, "o"),
                                           instrumentation(toolchain_, copy)));
    }
    return stage;
  }

  // Returns the script of cudasim/abi.hpp's Unit. Both copies of a module use its library, which
  // therefore traces comparisons.
  std::string kernel_script(const Path& folder) const {
    Command lower = clang_.lower(folder / "device.bc", "lowered.bc");
    if (counts_registers(folder)) lower.push_back(ptxas_option(folder));
    const Command link = link_start(toolchain_) + comparison_wrappers() +
                         cuda_link_arguments(toolchain_.installation, false) +
                         Flags{counters_wrapper, "kernel.o", "-o", "kernel.so"};
    return fmt::format(
        R"(exec >"$2.log" 2>&1 && mkdir -p "$2.work" && cd "$2.work" && {} --only="$1" && {} && {} && mv kernel.so "$2" && rm -r "$2.work")",
        shell_text(lower),
        shell_text(clang_.device_object("lowered.bc", "kernel.o",
                                        instrumentation(toolchain_, Copy::traced))),
        shell_text(link));
  }

  // Counts of registers mean something only for the architecture of a real build.
  bool counts_registers(const Path& folder) const {
    return read_device_flags(arguments_.nvcc_flags).names_an_architecture &&
           nvcc_.obstacle(folder).empty();
  }

  static Path ptxas_log(const Path& folder) { return folder / "ptxas.txt"; }
  static std::string ptxas_option(const Path& folder) {
    return "--ptxas-log=" + ptxas_log(folder).string();
  }

  Toolchain toolchain_;
  BuildArguments arguments_;
  CudaSteps clang_;
  NvccSteps nvcc_;
};

}  // namespace

void plan_for_cuda(Recipe& recipe, const Toolchain& toolchain, const BuildArguments& arguments,
                   const Path& source) {
  if (toolchain.cuda_root.empty()) fail("cannot compile {}. {}", source.string(), cuda_remedy());
  const CudaPlan plan(toolchain, arguments, source);
  recipe.other_inputs.push_back(toolchain.cuda_root / "nvvm/libdevice/libdevice.10.bc");
  // Clang finds the same headers as nvcc, and sooner.
  const Stage passes = plan.by_clang("")[0];
  recipe.dry_runs = {dry_run_of(passes[0]), dry_run_of(passes[1])};
  recipe.stages = std::bind_front(&CudaPlan::by_clang, plan);
  recipe.fallback_name = "Building it with nvcc";
  for (const std::string& standard : plan.nvcc().standards())
    recipe.fallbacks.emplace_back(std::bind_front(&CudaPlan::by_nvcc, plan, standard));
  if (!toolchain.prefers_nvcc) return;

  recipe.stages = recipe.fallbacks.front();
  recipe.fallbacks.erase(recipe.fallbacks.begin());
}

}  // namespace shapefuzz
