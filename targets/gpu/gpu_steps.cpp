#include "targets/gpu/gpu_steps.hpp"

#include <algorithm>

#include "support/base/error.hpp"
#include "targets/toolchain/library_stubs.hpp"
#include "targets/toolchain/nvcc_steps.hpp"

namespace shapefuzz {
namespace {

void check_path_for_nvcc(const Path& file) {
  if (!is_safe_for_nvcc(file)) fail("--device gpu: {}", why_unsafe_for_nvcc(file));
}

// Returns nvcc with our default flags. A default is left out if the user gives that option.
Command nvcc_command(const Toolchain& toolchain, const BuildArguments& arguments) {
  const Path nvcc = find_nvcc(toolchain);
  if (nvcc.empty())
    fail("--device gpu needs nvcc, and the CUDA toolkit at {} has none",
         toolchain.cuda_root.string());
  Command command = {nvcc, "-forward-unknown-to-host-compiler", "-Xcompiler=-fPIC"};
  const auto add_unless_given = [&](const std::string& flag,
                                    std::initializer_list<std::string_view> prefixes) {
    const auto is_given = [&](const std::string& given) {
      return starts_with_any(given, prefixes);
    };
    if (std::ranges::none_of(arguments.nvcc_flags, is_given)) command.push_back(flag);
  };
  add_unless_given("-arch=" + toolchain.gpu_architecture,
                   {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
  add_unless_given("-std=c++20", {"-std", "--std"});
  add_unless_given("-O2", {"-O"});
  add_unless_given("-lineinfo", {"-G", "--device-debug"});
  return command;
}

}  // namespace

Path find_cuda_program(const Toolchain& toolchain, const char* name) {
  if (const std::vector<Path> found = programs_on_path(name); !found.empty()) return found.front();
  if (Path own = toolchain.cuda_root / "bin" / name; is_regular_file(own)) return own;
  fail("{} is not in the CUDA toolkit's bin folder, or on PATH. It comes with the whole toolkit.",
       name);
}

std::string find_gpu_architecture(const Toolchain& toolchain) {
  const Path probe = toolchain.installation.library_folder() / "shapefuzz-gpu-probe";
  if (!exists(probe)) {
    fail(
        "--device gpu: shapefuzz was built without the CUDA runtime library. Install the whole "
        "CUDA toolkit, and build shapefuzz again.");
  }
  const CommandResult result = run_command({probe});
  if (result.exit_code != 0) {
    fail("--device gpu: there is no GPU to use ({}). Leave the option out to use the simulator.",
         result.output);
  }
  return result.output.substr(result.output.rfind("sm_"));
}

Recipe gpu_compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                          const Path& source) {
  check_path_for_nvcc(source);
  Command command = nvcc_command(toolchain, arguments);
  append(command, {"-g", "--extended-lambda", "--expt-relaxed-constexpr", "-I",
                   toolchain.installation.include_folder()});
  append(command, arguments.nvcc_flags);
  const auto stages = [=](const Path& folder) {
    Command compile = command;
    append(compile, {"-MD", "-MF", folder / "gpu.d", "-c", source, "-o", folder / "gpu.o"});
    return std::vector<Stage>{{compile}};
  };
  // The output of these dry runs tells the cache whether to compile again. The first prints the
  // flags of every step. The second prints the preprocessed text, since GCC does not list the files
  // that __has_include finds. The third names the host compiler's version.
  std::vector<Command> dry_runs(3, command);
  append(dry_runs[0], {"--dryrun", "--keep", "-c", source});
  append(dry_runs[1], {"-E", source});
  append(dry_runs[2], {"-E", "-Xcompiler=-dM", "-x", "c++", "/dev/null"});
  return {.purpose = "compile " + source.string(), .stages = stages, .dry_runs = dry_runs};
}

Recipe gpu_link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                       const std::vector<Path>& compiled) {
  std::ranges::for_each(arguments.linked_files, check_path_for_nvcc);
  const Path own_folder = toolchain.installation.library_folder();
  Command command = nvcc_command(toolchain, arguments);
  append(command, {"-shared", "-cudart=shared", "-Xlinker=-z,lazy"});
  for (const Path& folder : compiled) command.push_back(folder / "gpu.o");
  // targets/gpu/runtime/launches.cpp has the wrappers.
  for (const char* function :
       {"__cudaPushCallConfiguration", "__cudaLaunchKernel", "__cudaLaunchKernel_ptsz",
        "cudaLaunchKernel", "cudaLaunchKernel_ptsz", "cudaLaunchCooperativeKernel",
        "cudaLaunchKernelExC"}) {
    command.push_back(fmt::format("-Xlinker=--wrap={}", function));
  }
  append(command, {"-L", own_folder, "-lshapefuzz_gpu"});
  std::vector<Path> folders = arguments.library_folders;
  folders.insert(folders.end(), {own_folder, toolchain.cuda_root / "lib64"});
  for (const Path& folder : folders) command.push_back("-Xlinker=-rpath=" + folder.string());
  // The user's library folders must be searched before LD_LIBRARY_PATH. If there are none,
  // LD_LIBRARY_PATH is left free to choose the CUDA runtime.
  if (!arguments.library_folders.empty())
    command.emplace_back("-Xlinker=--disable-new-dtags,--no-as-needed");

  const auto stages = [=](const Path& folder) {
    Command link = command;
    append(link, library_stubs(arguments, folder));
    append(link, arguments.nvcc_flags);
    append(link, {arguments.linked_files.begin(), arguments.linked_files.end()});
    append(link, {"-o", gpu_module_in(folder).library});
    return std::vector<Stage>{library_stub_commands(toolchain.clang, arguments, folder), {link}};
  };
  return {.purpose = "link the kernels", .stages = stages, .other_inputs = arguments.linked_files};
}

Module gpu_module_in(const Path& folder) { return {.library = folder / "module.so"}; }

}  // namespace shapefuzz
