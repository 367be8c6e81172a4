// Names the programs that build modules, and the settings that they build with.
#pragma once

#include <string>

#include "core/module/emulation.hpp"
#include "core/module/installation.hpp"
#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/locations.hpp"

namespace shapefuzz {

struct Toolchain {
  Installation installation;
  // Lets code use every instruction of this CPU. Such a module may not run on another machine.
  bool for_this_cpu = false;
  Path clang = llvm_program("clang++");
  Path linker = llvm_program("ld.lld");
  Path cuda_root = find_cuda_toolkit(installation);  // Empty without a toolkit.
  // Whether the simulator runs nvcc's PTX even for a file that clang can build.
  bool prefers_nvcc = false;
  // Whether GCC compiles CPU kernels, in place of clang.
  bool uses_gcc = false;
  // The CPU that a guest is built for, or null.
  const EmulatedCpu* cpu = nullptr;
  std::string gpu_architecture;  // For nvcc, such as "sm_90".
  Sanitizer sanitizer = Sanitizer::address;
  // Adds line counters for llvm-cov, except in device code.
  bool counts_lines = false;
  // Builds only the copy that traces comparisons, for code that cannot be loaded twice.
  bool has_one_copy = false;
  // Lets the kernels of a large .cu file be compiled when they are first launched. The module then
  // works only on this machine, and while its cache keeps it.
  bool defers_kernels = false;
  // The module goes in the installation's folder of backends, and moves with it.
  bool is_bundled = false;
};

}  // namespace shapefuzz
