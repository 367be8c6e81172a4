#include "targets/toolchain/steps.hpp"

#include <algorithm>

#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"
#include "targets/toolchain/cuda_steps.hpp"
#include "targets/toolchain/library_stubs.hpp"
#include "targets/toolchain/nvcc_steps.hpp"

namespace shapefuzz {
namespace {

Flags operator+(Flags flags, const Flags& more) {
  append(flags, more);
  return flags;
}

// This uses -O1 because sanitizers see only what the optimiser leaves, and -O2 merges more accesses
// and source lines.
const Flags code_generation = {"-O1", "-g", "-fPIC", "-fno-omit-frame-pointer",
                               "-fno-optimize-sibling-calls",

                               // Otherwise clang deletes an endless loop that has no side effects.
                               "-fno-finite-loops",

                               // Steps are given flags that are meant for other steps.
                               "-Qunused-arguments"};

Flags sanitizers(const Toolchain& toolchain) {
  if (toolchain.sanitizer == Sanitizer::memory) return {"-fsanitize=memory"};
  // Filling locals with a pattern makes a read of an uninitialized variable repeatable.
  const Flags pattern = {"-ftrivial-auto-var-init=pattern"};
  if (toolchain.sanitizer == Sanitizer::thread) return pattern + Flags{"-fsanitize=thread"};
  // vptr and function would need type information from every library that a kernel calls.
  return pattern + Flags{"-fsanitize=address,undefined,float-cast-overflow",
                         "-fno-sanitize=vptr,function", "-fno-sanitize-recover=all"};
}

// Returns the flags for line coverage. The counters are memory-mapped to their file, so they
// survive a worker's crash.
Flags line_counters(const Toolchain& toolchain) {
  if (!toolchain.counts_lines) return {};
  // The default file is /dev/null, or a worker that only lists kernels would leave a
  // default.profraw.
  return {"-fprofile-instr-generate=/dev/null", "-fcoverage-mapping", "-mllvm",
          "-runtime-counter-relocation"};
}

const Flags stop_at_bitcode = {"-emit-llvm", "-Xclang", "-disable-llvm-passes"};

enum class Copy : std::uint8_t { plain, traced };

std::vector<Copy> copies_for(const Toolchain& toolchain) {
  if (toolchain.has_one_copy) return {Copy::plain};
  return {Copy::plain, Copy::traced};
}

bool traces(const Toolchain& toolchain, Copy copy) {
  return copy == Copy::traced || toolchain.has_one_copy;
}

Flags instrumentation(const Toolchain& toolchain, Copy copy) {
  const std::string coverage = "-fsanitize-coverage=inline-8bit-counters,pc-table";
  // The traced copy needs no-prune, since pruning skips a loop's exit test, which is where a kernel
  // compares its tile size with a dim.
  return code_generation + sanitizers(toolchain) + line_counters(toolchain) +
         Flags{traces(toolchain, copy) ? coverage + ",trace-cmp,no-prune" : coverage};
}

// Returns link flags that route traced comparisons through the worker, which collects their
// constants before it passes them on to libFuzzer.
Flags comparison_wrappers() {
  Flags flags;
  for (const char* hook : {"cmp1", "cmp2", "cmp4", "cmp8", "const_cmp1", "const_cmp2", "const_cmp4",
                           "const_cmp8", "switch"}) {
    flags.push_back(fmt::format("-Wl,--wrap=__sanitizer_cov_trace_{}", hook));
  }
  return flags;
}

// The worker reads the plain copy's coverage counters itself, so their registration is wrapped.
constexpr const char* counters_wrapper = "-Wl,--wrap=__sanitizer_cov_8bit_counters_init";

// A worker loads both copies, so each must call its own functions. Lazy binding lets a file mention
// functions that its kernels never reach, as in a main() of its own.
Command link_start(const Toolchain& toolchain) {
  if (toolchain.uses_gcc)
    return {"g++", "-shared", "-Wl,-Bsymbolic", "-Wl,-z,lazy",
            "-Wl,--wrap=__sanitizer_cov_trace_pc"};
  return {toolchain.clang,  "--ld-path=" + toolchain.linker.string(),
          "-shared",        "-Qunused-arguments",
          "-Wl,-Bsymbolic", "-Wl,-z,lazy"};
}

Path file_of(const Path& folder, const char* part, Copy copy, const char* extension) {
  return folder / fmt::format("{}{}.{}", part, copy == Copy::traced ? ".traced" : "", extension);
}

Flags cpu_flags(const Toolchain& toolchain, const BuildArguments& arguments) {
  return toolchain.for_this_cpu ? arguments.this_cpu_flags() : Flags{};
}

Stage host_objects(const Toolchain& toolchain, const Command& compiler, const Flags& user_flags,
                   const Path& folder) {
  Stage stage;
  for (const Copy copy : copies_for(toolchain)) {
    stage.push_back(
        compiler + instrumentation(toolchain, copy) + user_flags +
        Flags{"-c", "-x", "ir", folder / "host.bc", "-o", file_of(folder, "host", copy, "o")});
  }
  return stage;
}

std::vector<Stage> cpu_stages(const Toolchain& toolchain, const BuildArguments& arguments,
                              const Path& source, const Path& folder) {
  const bool is_c = kind_of(source) == FileKind::c;
  const Flags& user_flags = is_c ? arguments.c_flags : arguments.cpp_flags;
  const Command compiler = Command{toolchain.clang} + cpu_flags(toolchain, arguments);
  const Flags cuda_headers =
      arguments.has_cuda() ? cuda_header_arguments(toolchain.cuda_root) : Flags{};
  const Command parse =
      compiler + (is_c ? Flags{"-x", "c"} : Flags{"-std=c++20"}) + code_generation +
      sanitizers(toolchain) + line_counters(toolchain) + stop_at_bitcode +
      Flags{"-I", toolchain.installation.include_folder()} + cuda_headers + user_flags +
      Flags{"-MD", "-MF", folder / "host.d", "-c", source, "-o", folder / "host.bc"};
  return {{parse}, host_objects(toolchain, compiler, user_flags, folder)};
}

// GCC's objects work with clang's runtimes, which the worker has. The code is optimised as a
// release would be, since that is what this is to test.
std::vector<Stage> gcc_stages(const Toolchain& toolchain, const BuildArguments& arguments,
                              const Path& source, const Path& folder) {
  const bool is_c = kind_of(source) == FileKind::c;
  Stage stage;
  for (const Copy copy : copies_for(toolchain)) {
    stage.push_back(Command{is_c ? "gcc" : "g++"} + (is_c ? Flags() : Flags{"-std=c++20"}) +
                    cpu_flags(toolchain, arguments) +
                    Flags{"-O2", "-g", "-fPIC", "-fno-omit-frame-pointer",
                          "-fno-optimize-sibling-calls", "-fno-finite-loops",
                          "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize=vptr",
                          "-fno-sanitize-recover=all",
                          traces(toolchain, copy) ? "-fsanitize-coverage=trace-pc,trace-cmp"
                                                  : "-fsanitize-coverage=trace-pc",
                          "-I", toolchain.installation.include_folder()} +
                    (is_c ? arguments.c_flags : arguments.cpp_flags) +
                    Flags{"-MD", "-MF", file_of(folder, "host", copy, "d"), "-c", source, "-o",
                          file_of(folder, "host", copy, "o")});
  }
  return {stage};
}

// Nothing instruments assembly, so every copy gets the same object.
std::vector<Stage> assembly_stages(const Toolchain& toolchain, const BuildArguments& arguments,
                                   const Path& source, const Path& folder) {
  Stage stage;
  for (const Copy copy : copies_for(toolchain)) {
    stage.push_back(Command{toolchain.uses_gcc ? Path("gcc") : toolchain.clang, "-g", "-x",
                            "assembler-with-cpp"} +
                    arguments.c_flags +
                    Flags{"-MD", "-MF", file_of(folder, "host", copy, "d"), "-c", source, "-o",
                          file_of(folder, "host", copy, "o")});
  }
  return {stage};
}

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

void plan_for_cuda(Recipe& recipe, const Toolchain& toolchain, const CudaPlan& plan) {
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

Command link_command(const Toolchain& toolchain, const BuildArguments& arguments,
                     const std::vector<Path>& compiled, Copy copy, const Path& folder) {
  Command command = link_start(toolchain);
  append(command, line_counters(toolchain));
  if (traces(toolchain, copy)) append(command, comparison_wrappers());
  if (copy == Copy::plain) command.emplace_back(counters_wrapper);
  for (std::size_t index = 0; index < compiled.size(); ++index) {
    command.push_back(file_of(compiled[index], "host", copy, "o"));
    if (is_cuda_file(arguments.sources[index])) {
      command.push_back(file_of(compiled[index], "device", copy, "o"));
    }
  }
  if (arguments.has_cuda()) {
    command = command + cuda_link_arguments(toolchain.installation, toolchain.is_bundled);
  }
  return command + arguments.rpath_flags() + library_stubs(arguments, folder) +
         arguments.link_flags +
         Flags{"-Xlinker", "--dependency-file=" + file_of(folder, "module", copy, "d").string(),
               "-o", file_of(folder, "module", copy, "so")};
}

}  // namespace

Command dry_run_of(Command parse) {
  std::erase_if(parse, [](const std::string& word) { return word == "-MD" || word == "-MMD"; });
  if (Path(parse[0]).filename().string().starts_with("clang"))
    return parse + Flags{"-v", "-ffile-compilation-dir=.", "-M", "-MF", "-", "-o", "-"};
  // GCC takes only one of each of these, and they come last.
  parse.erase(std::ranges::find(parse, "-o"), parse.end());
  const auto depfile = std::ranges::find(parse, "-MF");
  parse.erase(depfile, depfile + 2);
  return parse + Flags{"-v", "-M"};
}

Recipe compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                      const Path& source) {
  Recipe recipe = {.purpose = "compile " + source.string(), .other_inputs = arguments.flag_files};
  if (is_cuda_file(source)) {
    if (toolchain.cuda_root.empty()) fail("cannot compile {}. {}", source.string(), cuda_remedy());
    plan_for_cuda(recipe, toolchain, CudaPlan(toolchain, arguments, source));
    return recipe;
  }
  const auto stages = kind_of(source) == FileKind::assembly ? assembly_stages
                      : toolchain.uses_gcc                  ? gcc_stages
                                                            : cpu_stages;
  recipe.stages = std::bind_front(stages, toolchain, arguments, source);
  recipe.dry_runs = {dry_run_of(recipe.stages("")[0][0])};
  return recipe;
}

Recipe link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                   const std::vector<Path>& compiled) {
  SHAPEFUZZ_ASSERT(compiled.size() == arguments.sources.size());
  Recipe recipe = {.purpose = "link the kernels", .other_inputs = arguments.flag_files};
  recipe.other_inputs.push_back(toolchain.linker);
  recipe.stages = [=](const Path& folder) {
    Stage links;
    for (const Copy copy : copies_for(toolchain))
      links.push_back(link_command(toolchain, arguments, compiled, copy, folder));
    return std::vector<Stage>{library_stub_commands(toolchain.clang, arguments, folder), links};
  };
  return recipe;
}

Module module_in(const Path& folder) {
  const Path traced = file_of(folder, "module", Copy::traced, "so");
  return {.library = file_of(folder, "module", Copy::plain, "so"),
          .traced_library = exists(traced) ? traced : Path()};
}

}  // namespace shapefuzz
