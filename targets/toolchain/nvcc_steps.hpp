// Makes the commands in which nvcc works for the simulator: splitting a .cu file into PTX and C++
// for the host, and counting its kernels' registers.
#pragma once

#include <string>
#include <vector>

#include "support/os/process.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Returns the toolkit's nvcc, or nothing if it has none.
Path find_nvcc(const Toolchain& toolchain);

// Returns whether a path or a flag is safe to give to nvcc, which passes them to a shell. The shell
// would run a command inside one.
bool is_safe_for_nvcc(const std::string& word);
// Explains the refusal of a word that is not safe.
std::string why_unsafe_for_nvcc(const std::string& word);

class NvccSteps {
 public:
  NvccSteps(Toolchain toolchain, Path source, BuildArguments arguments);

  // Returns why nvcc cannot build the file in this folder, or nothing if it can.
  std::string obstacle(const Path& folder) const;
  // The -std flags to try, in order.
  std::vector<std::string> standards() const;

  // Writes host.ii, nvcc.d, and the file that `ptx_in` names.
  Command split(const std::string& standard, const Path& folder) const;
  Path ptx_in(const Path& folder) const;
  // Writes ptxas's report to `log`. It never fails, and leaves no counts if nvcc does. It is
  // much quicker if it is given the file's PTX.
  Command count_registers(const std::string& standard, const Path& log, const Path& ptx = {}) const;

 private:
  Command compile(const std::string& standard, const char* code_prefix, const Path& input) const;

  Toolchain toolchain_;
  Path source_;
  BuildArguments arguments_;
};

}  // namespace shapefuzz
