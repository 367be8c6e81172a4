// Writes the shell scripts in a finding's folder. Each can be run from anywhere, and in a copy of
// the project on another machine. It exits with 1 while the fault is there, 0 once it is gone, and
// 2 if it cannot tell.
#pragma once

#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Says how a script compiles and runs a CPU kernel. The defaults are clang, with ASan and UBSan.
struct ScriptTools {
  // This is empty for clang.
  std::string compiler;
  Flags flags = {"-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize=vptr",
                 "-fno-sanitize-recover=all"};
  // The words before the program, such as an emulator.
  Command runner;

  static ScriptTools of_gcc() {
    ScriptTools gcc = {.compiler = "g++"};
    gcc.flags.emplace_back("-O2");
    return gcc;
  }
};

// Says how the user's kernel is built. The files and flags are relative to the current folder.
struct UserBuild {
  std::vector<Path> files;
  Flags flags;
  ScriptTools tools;
};

struct ScriptPlan {
  // The reproducer's source file, which is in the finding's folder.
  std::string source;
  Flags libraries;
  bool looks_for_leaks = false;
};

// Returns a script that compiles the source with the user's files, under the sanitizers, and runs
// it.
std::string standalone_script(const UserBuild& build, const ScriptPlan& plan);

// Returns a script that builds with nvcc, and runs the program under one of compute-sanitizer's
// tools.
std::string gpu_script(const UserBuild& build, const std::string& source, const std::string& tool);

// Returns the command that compiles an example in place of the `test` that it was made from, or ""
// if the build takes more than one command.
std::string example_command(const UserBuild& build, const Path& test, const Path& example);
// Returns the command that runs an example for the CPU.
std::string example_run(const ScriptTools& tools, const Path& program);

// These return scripts that run a real library's repro.py, or build and run its repro.cpp. The
// program exits with `fault_status`, or crashes, while the fault is there. `files` are the user's,
// if any.
std::string native_python_script(const std::vector<Path>& files, const Path& python,
                                 int fault_status);
std::string native_cpp_script(const Flags& flags, int fault_status);

// Returns a script that runs `shapefuzz replay` on the folder's case up to `times` times, and stops
// at the first failure.
std::string replay_script(const std::vector<Path>& files, const Path& program,
                          const Command& replay_arguments, int times);

}  // namespace shapefuzz
