#include "targets/emulated/guest_steps.hpp"

#include <algorithm>
#include <array>

#include <shapefuzz/guest_protocol.hpp>

#include "support/base/error.hpp"
#include "targets/toolchain/cache.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {
namespace {

// There is a plain copy, and one that also reports its comparisons. This names the files of each.
const std::array<std::string, 2> copies = {"guest", std::string("guest") + guest::traced_suffix};

bool is_guest_main(const Path& source) { return source.filename() == "guest_main.hpp"; }

Command compile_command(const Toolchain& toolchain, const BuildArguments& arguments,
                        const Path& source, const Path& folder, const std::string& copy) {
  Command command = {toolchain.clang, "-g", "-Qunused-arguments", "-I",
                     toolchain.installation.include_folder()};
  append(command, flags_for(*toolchain.cpu));
  const FileKind kind = kind_of(source);
  if (is_guest_main(source)) {
    append(command,
           {"-x", "c++", "-std=c++20", "-O2", "-w", "-fno-vectorize", "-fno-slp-vectorize"});
  } else if (kind == FileKind::assembly) {
    append(command, {"-x", "assembler-with-cpp"});
    append(command, arguments.c_flags);
  } else {
    append(command, kind == FileKind::c ? Flags{"-x", "c"} : Flags{"-std=c++20"});
    append(command, {"-O1", "-fasynchronous-unwind-tables", "-fno-optimize-sibling-calls",
                     "-fno-finite-loops", "-ftrivial-auto-var-init=pattern", guest_checks,
                     guest_checks_left_out, "-fno-sanitize-recover=all",
                     "-fsanitize-minimal-runtime", "-fsanitize-coverage=inline-8bit-counters",
                     // A user's file may have a main() of its own.
                     "-Dmain=unused_main", "-ffunction-sections", "-DSHAPEFUZZ_GUEST"});
    if (copy != copies[0]) command.emplace_back("-fsanitize-coverage=trace-cmp,no-prune");
    append(command, kind == FileKind::c ? arguments.c_flags : arguments.cpp_flags);
  }
  append(command,
         {"-MD", "-MF", folder / (copy + ".d"), "-c", source, "-o", folder / (copy + ".o")});
  return command;
}

Recipe guest_compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                            const Path& source) {
  return {.purpose = fmt::format("compile {} for {}", source.string(), toolchain.cpu->name),
          .stages =
              [=](const Path& folder) {
                Stage stage;
                for (const std::string& copy : copies)
                  stage.push_back(compile_command(toolchain, arguments, source, folder, copy));
                return std::vector<Stage>{stage};
              },
          .dry_runs = {dry_run_of(compile_command(toolchain, arguments, source, "", copies[0]))},
          .other_inputs = arguments.flag_files};
}

Recipe guest_link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                         const std::vector<Path>& compiled) {
  const auto stages = [=](const Path& folder) {
    Command command = {toolchain.clang, "-Qunused-arguments", "-Wl,--gc-sections",
                       "-Wl,-z,nostart-stop-gc"};
    append(command, flags_for(*toolchain.cpu));
    for (const char* function :
         {"malloc", "calloc", "realloc", "free", "memalign", "aligned_alloc", "posix_memalign"})
      command.push_back(std::string("-Wl,--wrap=") + function);
    Stage stage;
    for (const std::string& copy : copies) {
      Command& link = stage.emplace_back(command);
      for (const Path& object : compiled) link.push_back(object / (copy + ".o"));
      append(link, arguments.link_flags);
      append(link, {"-Xlinker", "--dependency-file=" + (folder / (copy + ".d")).string(), "-o",
                    folder / copy});
    }
    return std::vector<Stage>{stage};
  };
  return {.purpose = fmt::format("link the kernels for {}", toolchain.cpu->name),
          .stages = stages,
          .other_inputs = arguments.flag_files};
}

Module guest_in(const Path& folder) { return {.library = folder / copies[0]}; }

}  // namespace

void require_tools_for(const EmulatedCpu& cpu) {
  // Clang gives back the bare name of a library that it does not find.
  const CommandResult library = run_command(
      {llvm_program("clang++"), "--target=" + cpu.triple(), "-print-file-name=libstdc++.a"});
  if (library.output.find(cpu.triple()) == std::string::npos ||
      programs_on_path(cpu.emulator()).empty())
    fail("--target {} needs {} and a C++ library for that CPU. {}", cpu.name, cpu.emulator(),
         cpu.remedy());
}

Flags flags_for(const EmulatedCpu& cpu) {
  return {"--target=" + cpu.triple(), std::string("-march=") + cpu.march, "-static",
          "--ld-path=" + llvm_program("ld.lld").string()};
}

Path build_guest(const Installation& installation, const EmulatedCpu& cpu,
                 BuildArguments arguments) {
  const Toolchain toolchain = {.installation = installation, .cpu = &cpu};
  require_tools_for(cpu);
  if (arguments.has_cuda()) fail("--target is for CPU kernels, and not for .cu files");
  if (std::ranges::count(arguments.link_flags, "-fopenmp") > 0)
    fail(
        "clang has no OpenMP runtime for --target {}. Without -fopenmp, its loops run on one thread",
        cpu.name);
  arguments.sources.push_back(installation.include_folder() / "shapefuzz/guest_main.hpp");
  return build_module(toolchain, user_cache_folder(), arguments,
                      {guest_compile_recipe, guest_link_recipe, guest_in})
      .module.library;
}

}  // namespace shapefuzz
