// Translates the flags of a user's nvcc command for clang, which compiles for the simulator.
#pragma once

#include <string_view>

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Returns whether this is an nvcc flag whose value may be the next word.
bool nvcc_flag_takes_a_value(std::string_view flag);

// Appends clang's equivalent of an nvcc flag, if there is one, to `for_all_files` or
// `for_cuda_files`. Returns false if the flag is not nvcc's own, and should go to clang unchanged.
// `words` is the flag, followed by its value if that is a separate word.
bool translate_nvcc_flag(const Flags& words, Flags& for_all_files, Flags& for_cuda_files);

// Returns whether a link argument names a library that the simulator replaces, as -lcudart and
// /opt/cuda/lib/libcublas.so do.
bool names_a_toolkit_library(std::string_view flag);

}  // namespace shapefuzz
