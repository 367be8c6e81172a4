#include "targets/toolchain/scripts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/text/shell_text.hpp"
#include "support/text/words.hpp"
#include "targets/toolchain/library_stubs.hpp"
#include "targets/toolchain/nvcc_words.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {
namespace {

using namespace fmt::literals;

// A user's file may have its own main(), so that is renamed. The linker then drops it, with any
// libraries that only it calls.
constexpr const char* standalone_flags = "-DSHAPEFUZZ_STANDALONE -Dmain=unused_main -I\"$here\" -w";

// Returns the lines that start every script. They set $here to the script's own folder, and change
// to the folder in which shapefuzz was run.
std::string opening(const char* purpose, const Path& working_folder) {
  return fmt::format(R"sh(#!/bin/sh
# {purpose}
# Exits with 1 while the fault is there, 0 once it is gone, and 2 if it cannot tell.
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2
{change_folder} || exit 2
)sh",
                     "purpose"_a = purpose, "change_folder"_a = shell_text({"cd", working_folder}));
}

// Makes the temporary folder $build. LD_PRELOAD is unset because a preloaded library could replace
// the code under test.
constexpr const char* preparation = R"sh(unset LD_PRELOAD
build=$(mktemp -d) || exit 2
trap 'rm -rf "$build"' EXIT
)sh";
constexpr const char* exit_status = "case $? in 0) exit 0 ;; 2) exit 2 ;; *) exit 1 ;; esac\n";

// Returns the line that turns a native reproducer's status into the script's. A status of 128 + N
// means signal N. SIGILL to SIGSEGV and SIGALRM count as the fault, but SIGKILL and SIGUSR1 come
// from outside the program.
std::string native_exit_status(int fault_status) {
  return fmt::format("case $? in 0) exit 0 ;; {} | 13[2-69] | 142) exit 1 ;; *) exit 2 ;; esac\n",
                     fault_status);
}

// In these templates, {steps} is whole lines, and brings its own final newline.

// The reproducer itself is compiled without sanitizers. That is much faster, and the checks that
// matter are in the kernel's files.
constexpr const char* standalone_template = R"sh(compiler={compiler}
checked() {{
  "$compiler" {flags} -ftrivial-auto-var-init=pattern \
    {tool_flags} \
    -ffunction-sections -Wl,--gc-sections {standalone_flags} "$@" || exit 2
}}
checked -std=c++20 {cpp_flags} -O0 -g0 -fno-sanitize=all -c "$here/{source}" -o "$build/repro.o"
{steps}checked -std=c++20 {cpp_flags} {inputs} {libraries} -o "$build/repro"
ASAN_OPTIONS="detect_leaks={detect_leaks:d}:$ASAN_OPTIONS" {runner}"$build/repro"
)sh";

constexpr const char* gpu_template = R"sh(PATH=$PATH:{cuda_bin}
built() {{
  nvcc {flags} -lineinfo -rdc=true --extended-lambda --expt-relaxed-constexpr {standalone_flags} "$@" || exit 2
}}
{steps}"$build/repro"
[ $? -ne 2 ] && command -v compute-sanitizer >/dev/null || exit 2
compute-sanitizer --tool {tool} --error-exitcode 1 "$build/repro"
)sh";

constexpr const char* native_python_template =
    R"sh([ -n "$PYTHON" ] || {{ PYTHON={python}; unset LD_LIBRARY_PATH LD_PRELOAD; }}
"$PYTHON" "$here/repro.py"
)sh";

// This links with compiler-rt because older versions of libgcc cannot convert to bf16.
constexpr const char* native_cpp_template = R"sh([ $# -gt 0 ] || set -- {flags}
{compiler} -std=c++17 -w --rtlib=compiler-rt --unwindlib=libgcc -Wl,--disable-new-dtags "$here/repro.cpp" "$@" -o "$build/repro" || exit 2
"$build/repro"
)sh";

Flags language_flags(const Path& source, const BuildArguments& arguments) {
  const FileKind kind = kind_of(source);
  Flags flags = kind == FileKind::cpp
                    ? Flags{"-std=c++20"}
                    : Flags{"-x", kind == FileKind::c ? "c" : "assembler-with-cpp"};
  append(flags, kind == FileKind::cpp ? arguments.cpp_flags : arguments.c_flags);
  return flags;
}

}  // namespace

std::string standalone_script(const UserBuild& build, const ScriptPlan& plan) {
  const BuildArguments arguments = sort_arguments(build.files, build.flags);
  Flags flags = {"-O1", "-g", "-fno-finite-loops"};
  const ScriptTools& tools = build.tools;
  if (tools.runner.empty()) append(flags, arguments.this_cpu_flags());
  std::string steps;
  std::vector<std::string> inputs;
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const Path& source = arguments.sources[index];
    // A CPU kernel does not need the .cu files, and the linker drops the code that calls them.
    if (kind_of(source) == FileKind::cuda) continue;
    inputs.push_back(fmt::format("\"$build/{}.o\"", index));
    steps += fmt::format("checked {} -c {} -o {}\n",
                         shell_text(language_flags(source, arguments.for_source(index))),
                         shell_text({source}), inputs.back());
  }
  // The reproducer goes last, so that the linker keeps the sanitized copy of any template that the
  // kernel uses too.
  inputs.emplace_back("\"$build/repro.o\"");
  for (const Command& command : library_stub_commands(llvm_program("clang++"), arguments, ""))
    steps += fmt::format("(cd \"$build\" && {}) || exit 2\n", shell_text(command));
  for (const std::string& stub : library_stubs(arguments, ""))
    inputs.push_back(fmt::format("\"$build/{}\"", stub));
  Flags libraries = arguments.rpath_flags();
  append(libraries, arguments.link_flags);
  append(libraries, plan.libraries);
  return opening("Builds the reproducer with the kernel's files where they are, and runs it.",
                 build.working_folder) +
         preparation +
         fmt::format(
             standalone_template,
             "compiler"_a = shell_text(
                 {tools.compiler.empty() ? llvm_program("clang++").string() : tools.compiler}),
             "tool_flags"_a = shell_text(tools.flags),
             "runner"_a = tools.runner.empty() ? "" : shell_text(tools.runner) + " ",
             "flags"_a = shell_text(flags), "standalone_flags"_a = standalone_flags,
             "cpp_flags"_a = shell_text(arguments.cpp_flags), "source"_a = plan.source,
             "steps"_a = steps, "inputs"_a = join(inputs, " "),
             "libraries"_a = shell_text(libraries), "detect_leaks"_a = plan.looks_for_leaks) +
         exit_status;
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
         fmt::format(gpu_template, "cuda_bin"_a = shell_text({Toolchain().cuda_root / "bin"}),
                     "flags"_a = NvccWords::device_flags(arguments),
                     "standalone_flags"_a = standalone_flags, "steps"_a = steps, "tool"_a = tool) +
         exit_status;
}

std::string native_python_script(const Path& working_folder, const Path& python, int fault_status) {
  return opening("Runs repro.py. Set PYTHON to try another build of the library.", working_folder) +
         fmt::format(native_python_template, "python"_a = shell_text({python})) +
         native_exit_status(fault_status);
}

std::string native_cpp_script(const Path& working_folder, const Flags& flags, int fault_status) {
  return opening("Builds and runs repro.cpp. Arguments replace the flags that name the library.",
                 working_folder) +
         preparation +
         fmt::format(native_cpp_template, "flags"_a = shell_text(flags),
                     "compiler"_a = shell_text({llvm_program("clang++")})) +
         native_exit_status(fault_status);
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
