#include "targets/toolchain/scripts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/os/repository.hpp"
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

std::string words(const Command& command) { return shell_text(with_relative_paths(command)); }

// Returns the lines that change to the folder in which shapefuzz was run. They know a copy of the
// project by the first of `files` that is in it.
std::string change_folder(const std::vector<Path>& files) {
  const Path here = std::filesystem::current_path(), root = project_folder();
  const auto is_in_project = [](const Path& file) {
    return path_in_repository(file).is_relative();
  };
  const auto file = std::ranges::find_if(files, is_in_project);
  if (file == files.end()) return files.empty() ? "" : shell_text({"cd", here}) + " || exit 2\n";
  return fmt::format(
      R"sh(# The project is above this script, or in the current folder, or where it was at first.
has_project() {{ [ -e "$1"/{file} ]; }}
root=$here
until [ -z "$root" ] || has_project "$root"; do root=${{root%/*}}; done
[ -n "$root" ] || {{ has_project "$PWD" && root=$PWD; }} || root={root}
has_project "$root" || {{ echo "Run this in the project's folder." >&2; exit 2; }}
mkdir -p "$root"/{folder} && cd "$root"/{folder} || exit 2
)sh",
      "file"_a = shell_text({path_in_repository(*file)}), "root"_a = shell_text({root}),
      "folder"_a = shell_text({here.lexically_relative(root)}));
}

// Returns the lines that start every script. They set $here to the script's own folder.
std::string opening(const char* purpose, const std::vector<Path>& files) {
  return fmt::format(R"sh(#!/bin/sh
# {}
# Exits with 1 while the fault is there, 0 once it is gone, and 2 if it cannot tell.
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2
{})sh",
                     purpose, change_folder(files));
}

// Returns a line that sets a variable to a program. Another machine finds it on PATH.
std::string find_program(const char* variable, const Path& program) {
  return fmt::format("{0}={1}; [ -x \"${0}\" ] || {0}={2}\n", variable, shell_text({program}),
                     shell_text({program.filename()}));
}

Path compiler_of(const ScriptTools& tools) {
  return tools.compiler.empty() ? llvm_program("clang++") : Path(tools.compiler);
}

Flags base_flags(const BuildArguments& arguments, const ScriptTools& tools) {
  Flags flags = {"-O1", "-g"};
  if (tools.runner.empty()) append(flags, arguments.this_cpu_flags());
  return flags;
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
constexpr const char* standalone_template = R"sh({compiler}checked() {{
  "$compiler" {flags} -fno-finite-loops -ftrivial-auto-var-init=pattern \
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
    R"sh({python}[ -n "$PYTHON" ] || {{ PYTHON=$python; unset LD_LIBRARY_PATH LD_PRELOAD; }}
"$PYTHON" "$here/repro.py"
)sh";

// This links with compiler-rt because older versions of libgcc cannot convert to bf16.
constexpr const char* native_cpp_template = R"sh([ $# -gt 0 ] || set -- {flags}
{compiler}"$compiler" -std=c++17 -w --rtlib=compiler-rt --unwindlib=libgcc -Wl,--disable-new-dtags "$here/repro.cpp" "$@" -o "$build/repro" || exit 2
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
  const ScriptTools& tools = build.tools;
  std::string steps;
  std::vector<std::string> inputs;
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const Path& source = arguments.sources[index];
    // A CPU kernel does not need the .cu files, and the linker drops the code that calls them.
    if (kind_of(source) == FileKind::cuda) continue;
    inputs.push_back(fmt::format("\"$build/{}.o\"", index));
    steps += fmt::format("checked {} -c {} -o {}\n",
                         words(language_flags(source, arguments.for_source(index))),
                         words({source}), inputs.back());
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
                 build.files) +
         preparation +
         fmt::format(
             standalone_template, "compiler"_a = find_program("compiler", compiler_of(tools)),
             "tool_flags"_a = shell_text(tools.flags),
             "runner"_a = tools.runner.empty() ? "" : shell_text(tools.runner) + " ",
             "flags"_a = shell_text(base_flags(arguments, tools)),
             "standalone_flags"_a = standalone_flags, "cpp_flags"_a = words(arguments.cpp_flags),
             "source"_a = plan.source, "steps"_a = steps, "inputs"_a = join(inputs, " "),
             "libraries"_a = words(libraries), "detect_leaks"_a = plan.looks_for_leaks) +
         exit_status;
}

std::string gpu_script(const UserBuild& build, const std::string& source, const std::string& tool) {
  const BuildArguments arguments = sort_arguments(build.files, build.flags);
  NvccWords nvcc;
  std::string steps;
  for (std::size_t index = 0; index < arguments.sources.size(); ++index) {
    const std::string file = nvcc.source(arguments.sources[index]);
    steps += fmt::format("built -c {} {} -o \"$build/{}.o\"\n", file,
                         nvcc.preprocessor_flags(arguments.for_source(index)), index);
  }
  const std::string libraries = nvcc.libraries(arguments);
  steps += fmt::format("built {} \"$here/{}\" \"$build\"/*.o {} -o \"$build/repro\"\n",
                       nvcc.preprocessor_flags(arguments), source, libraries);
  return opening("Builds the reproducer for a real GPU, and runs it under compute-sanitizer.",
                 build.files) +
         preparation + nvcc.preparation() +
         fmt::format(gpu_template, "cuda_bin"_a = shell_text({Toolchain().cuda_root / "bin"}),
                     "flags"_a = NvccWords::device_flags(arguments),
                     "standalone_flags"_a = standalone_flags, "steps"_a = steps, "tool"_a = tool) +
         exit_status;
}

std::string example_command(const UserBuild& build, const Path& test, const Path& example) {
  const BuildArguments arguments = sort_arguments(build.files, build.flags);
  const bool is_cuda = kind_of(example) == FileKind::cuda;
  Command command = {is_cuda ? "nvcc" : compiler_of(build.tools).filename()};
  if (is_cuda) {
    append(command, {"-lineinfo", "-rdc=true", "--extended-lambda", "--expt-relaxed-constexpr"});
  } else {
    command.emplace_back("-std=c++20");
    append(command, base_flags(arguments, build.tools));
    append(command, build.tools.flags);
  }
  append(command, {"-I", test.parent_path(), example});
  for (const Path& source : arguments.sources) {
    if (source == test) continue;
    // One command cannot give each language its own flags.
    if (kind_of(source) != FileKind::cpp && kind_of(source) != kind_of(example)) return "";
    command.push_back(source);
  }
  if (!arguments.own_flags.empty() || !arguments.library_folders.empty()) return "";
  if (is_cuda) {
    NvccWords nvcc;
    const std::string flags = join({nvcc.preprocessor_flags(arguments),
                                    NvccWords::device_flags(arguments), nvcc.libraries(arguments)},
                                   " ");
    return nvcc.needs_links() ? "" : words(command) + " " + flags;
  }
  append(command, build.flags);
  for (const Path& file : build.files) {
    if (kind_of(file) == FileKind::linkable) command.push_back(file);
  }
  return words(command);
}

std::string example_run(const ScriptTools& tools, const Path& program) {
  Command command = tools.runner;
  command.push_back(program);
  return shell_text(command);
}

std::string native_python_script(const std::vector<Path>& files, const Path& python,
                                 int fault_status) {
  return opening("Runs repro.py. Set PYTHON to try another build of the library.", files) +
         fmt::format(native_python_template, "python"_a = find_program("python", python)) +
         native_exit_status(fault_status);
}

std::string native_cpp_script(const Flags& flags, int fault_status) {
  return opening("Builds and runs repro.cpp. Arguments replace the flags that name the library.",
                 {}) +
         preparation +
         fmt::format(native_cpp_template, "flags"_a = shell_text(flags),
                     "compiler"_a = find_program("compiler", llvm_program("clang++"))) +
         native_exit_status(fault_status);
}

std::string replay_script(const std::vector<Path>& files, const Path& program,
                          const Command& replay_arguments, int times) {
  const std::string replay =
      fmt::format(R"("$shapefuzz" replay "$here/case.json" --on {})", words(replay_arguments));
  return opening("Replays the case with shapefuzz.", files) + find_program("shapefuzz", program) +
         (times == 1 ? replay + "\n"
                     : fmt::format("for _ in $(seq {}); do\n  {} || exit\ndone\n", times, replay));
}

}  // namespace shapefuzz
