#include "targets/toolchain/steps.hpp"

#include "support/base/error.hpp"
#include "targets/toolchain/cuda_plan.hpp"
#include "targets/toolchain/cuda_steps.hpp"
#include "targets/toolchain/instrumentation.hpp"
#include "targets/toolchain/library_stubs.hpp"

namespace shapefuzz {
namespace {

Flags cpu_flags(const Toolchain& toolchain, const BuildArguments& arguments) {
  return toolchain.for_this_cpu ? arguments.this_cpu_flags() : Flags{};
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

Recipe compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                      const Path& source) {
  Recipe recipe = {.purpose = "compile " + source.string(), .other_inputs = arguments.flag_files};
  if (is_cuda_file(source)) {
    plan_for_cuda(recipe, toolchain, arguments, source);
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
