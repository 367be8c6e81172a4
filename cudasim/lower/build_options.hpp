// Holds what the user's nvcc flags say about the device code. targets/toolchain/nvcc_flags.hpp
// reads the flags.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace shapefuzz::cudasim {

struct BuildOptions {
  int architecture = 80;  // 80 for sm_80.
  // These concern f32, but for the last.
  bool flushes_subnormals = false;
  bool divides_approximately = false;
  bool has_precise_division = true;
  bool has_precise_square_root = true;
  bool contracts = true;
  // By a kernel's mangled name, for those that ptxas has counted.
  std::map<std::string, std::uint64_t, std::less<>> registers;
  // These are as in Unit.
  std::string kernel_script;
  std::string kernel_folder;
};

}  // namespace shapefuzz::cudasim
