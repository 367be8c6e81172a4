// Lets the flags of a user's nvcc command serve for the simulator, whose compiler is clang.
#pragma once

#include <string_view>

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Whether this is a flag of nvcc's whose value may be the next word.
bool nvcc_flag_takes_a_value(std::string_view flag);

// `words` is a flag, and its value if that stands apart. Returns false if clang takes it as it is.
// Otherwise adds what stands for it to `for_all_files` and `for_cuda_files`.
bool translate_nvcc_flag(const Flags& words, Flags& for_all_files, Flags& for_cuda_files);

// As -lcudart and /opt/cuda/lib/libcublas.so do. The simulator takes their place.
bool names_a_toolkit_library(std::string_view flag);

}  // namespace shapefuzz
