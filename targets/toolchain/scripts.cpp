#include "targets/toolchain/scripts.hpp"

#include <algorithm>

#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/library_stubs.hpp"
#include "targets/toolchain/nvcc_words.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {
namespace {

// A file's own main() is renamed. It is then dropped, with any libraries that only it calls.
constexpr const char* standalone_flags = "-DSHAPEFUZZ_STANDALONE -Dmain=unused_main -I\"$here\" -w";

std::string opening(const char* purpose, const Path& working_folder) {
  return fmt::format(
      "#!/bin/sh\n# {}\n# Exits with 1 while the fault is there, 0 once it is gone, and 2 if it cannot tell.\n"
      "here=$(CDPATH='' cd -- \"$(dirname -- \"$0\")\" && pwd) || exit 2\n{} || exit 2\n",
      purpose, shell_text({"cd", working_folder}));
}

// A preloaded library would take the place of the code under test.
constexpr const char* preparation =
    "unset LD_PRELOAD\nbuild=$(mktemp -d) || exit 2\ntrap 'rm -rf \"$build\"' EXIT\n";
constexpr const char* exit_status = "case $? in 0) exit 0 ;; 2) exit 2 ;; *) exit 1 ;; esac\n";

// SIGILL to SIGALRM are the program's own doing, but for SIGKILL.
std::string native_exit_status(int fault_status) {
  return fmt::format("case $? in 0) exit 0 ;; {} | 13[2-69] | 142) exit 1 ;; *) exit 2 ;; esac\n",
                     fault_status);
}

}  // namespace

std::string standalone_script(const UserBuild& build, const ScriptPlan& plan) {
  const BuildArguments arguments = sort_arguments(build.files, build.flags);
  std::string script =
      opening("Builds the reproducer with the kernel's files where they are, and runs it.",
              build.working_folder) +
      preparation;
  Flags flags = {"-O1", "-g", "-fno-finite-loops"};
  append(flags, arguments.this_cpu_flags());
  script += fmt::format(
      "compiler={}\nchecked() {{\n  \"$compiler\" {} -ftrivial-auto-var-init=pattern \\\n"
      "    -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr -fno-sanitize-recover=all \\\n"
      "    -ffunction-sections -Wl,--gc-sections {} \"$@\" || exit 2\n}}\n",
      shell_text({llvm_program("clang++")}), shell_text(flags), standalone_flags);

  // The checks that matter are in the kernel's files, and this builds much sooner without them.
  script += fmt::format(
      "checked -std=c++20 {} -O0 -g0 -fno-sanitize=all -c \"$here/{}\" -o \"$build/repro.o\"\n",
      shell_text(arguments.cpp_flags), plan.source);
  std::vector<std::string> inputs;
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const Path& source = arguments.sources[index];
    // A CPU kernel does not need them, and the linker drops their callers.
    if (kind_of(source) == FileKind::cuda) continue;
    const BuildArguments own = arguments.for_source(index);
    inputs.push_back(fmt::format("\"$build/{}.o\"", index));
    script +=
        fmt::format("checked {} -c {} -o {}\n",
                    kind_of(source) == FileKind::c ? "-x c " + shell_text(own.c_flags)
                                                   : "-std=c++20 " + shell_text(own.cpp_flags),
                    shell_text({source}), inputs.back());
  }
  // Last, so that the linker keeps the checked copy of any template that both use.
  inputs.emplace_back("\"$build/repro.o\"");
  for (const Command& command : library_stub_commands(llvm_program("clang++"), arguments, ""))
    script += fmt::format("(cd \"$build\" && {}) || exit 2\n", shell_text(command));
  for (const std::string& stub : library_stubs(arguments, ""))
    inputs.push_back(fmt::format("\"$build/{}\"", stub));
  Flags libraries = arguments.rpath_flags();
  append(libraries, arguments.link_flags);
  append(libraries, plan.libraries);
  script += fmt::format("checked -std=c++20 {} {} {} -o \"$build/repro\"\n",
                        shell_text(arguments.cpp_flags), join(inputs, " "), shell_text(libraries));
  return script +
         fmt::format("ASAN_OPTIONS=\"detect_leaks={:d}:$ASAN_OPTIONS\" \"$build/repro\"\n{}",
                     plan.looks_for_leaks, exit_status);
}

std::string gpu_script(const UserBuild& build, const std::string& source, const std::string& tool) {
  const BuildArguments arguments = sort_arguments(build.files, build.flags);
  NvccWords words(build.working_folder);
  std::string steps;
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const std::string file = words.source(arguments.sources[index]);
    steps += fmt::format("built -c {} {} -o \"$build/{}.o\"\n", file,
                         words.preprocessor_flags(arguments.for_source(index)), index);
  }
  const std::string libraries = words.libraries(arguments);
  steps += fmt::format("built {} \"$here/{}\" \"$build\"/*.o {} -o \"$build/repro\"\n",
                       words.preprocessor_flags(arguments), source, libraries);
  return opening("Builds the reproducer for a real GPU, and runs it under compute-sanitizer.",
                 build.working_folder) +
         preparation + words.preparation() +
         fmt::format(
             "PATH=$PATH:{}\nbuilt() {{\n  nvcc -std=c++20 -lineinfo -arch=sm_80 -rdc=true --expt-relaxed-constexpr {} \"$@\" || exit 2\n}}\n"
             "{}\"$build/repro\"\n[ $? -ne 2 ] && command -v compute-sanitizer >/dev/null || exit 2\n"
             "compute-sanitizer --tool {} --error-exitcode 1 \"$build/repro\"\n{}",
             shell_text({Toolchain().cuda_root / "bin"}), standalone_flags, steps, tool,
             exit_status);
}

std::string native_python_script(const Path& working_folder, const Path& python, int fault_status) {
  return opening("Runs repro.py. Set PYTHON to try another build of the library.", working_folder) +
         fmt::format(
             "[ -n \"$PYTHON\" ] || {{ PYTHON={}; unset LD_LIBRARY_PATH LD_PRELOAD; }}\n\"$PYTHON\" \"$here/repro.py\"\n{}",
             shell_text({python}), native_exit_status(fault_status));
}

// Older versions of libgcc cannot convert to bf16.
std::string native_cpp_script(const Path& working_folder, const Flags& flags, int fault_status) {
  return opening("Builds and runs repro.cpp. Arguments replace the flags that name the library.",
                 working_folder) +
         preparation +
         fmt::format(
             "[ $# -gt 0 ] || set -- {}\n{} -std=c++17 -w --rtlib=compiler-rt --unwindlib=libgcc -Wl,--disable-new-dtags \"$here/repro.cpp\" \"$@\" -o \"$build/repro\" || exit 2\n\"$build/repro\"\n{}",
             shell_text(flags), shell_text({llvm_program("clang++")}),
             native_exit_status(fault_status));
}

std::string replay_script(const Path& working_folder, const Path& program,
                          const Command& replay_arguments, int times) {
  const std::string replay = fmt::format("{} replay \"$here/case.json\" --on {}",
                                         shell_text({program}), shell_text(replay_arguments));
  return opening("Replays the case with shapefuzz.", working_folder) +
         (times == 1 ? replay + "\n"
                     : fmt::format("for _ in $(seq {}); do\n  {} || exit\ndone\n", times, replay));
}

}  // namespace shapefuzz
