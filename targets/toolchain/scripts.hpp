// The shell scripts in a finding's folder. Each can be run from anywhere, and exits with 1 while
// the fault is there, 0 once it is gone, and 2 if it cannot tell.
#pragma once

#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// A user's files and flags are relative to `working_folder`.
struct UserBuild {
  Path working_folder;
  std::vector<Path> files;
  Flags flags;
};

struct ScriptPlan {
  // In the finding's folder.
  std::string source;
  Flags libraries;
  bool looks_for_leaks = false;
};

// Compiles the source with the user's files, under the sanitizers, and runs it.
std::string standalone_script(const UserBuild& build, const ScriptPlan& plan);

// The same with nvcc, run under one of compute-sanitizer's tools.
std::string gpu_script(const UserBuild& build, const std::string& source, const std::string& tool);

// Run repro.py, and build and run repro.cpp. Either exits with `fault_status`, or crashes, while
// the fault is there.
std::string native_python_script(const Path& working_folder, const Path& python, int fault_status);
std::string native_cpp_script(const Path& working_folder, const Flags& flags, int fault_status);

// Runs `shapefuzz replay` on the folder's case, so many times.
std::string replay_script(const Path& working_folder, const Path& program,
                          const Command& replay_arguments, int times);

}  // namespace shapefuzz
