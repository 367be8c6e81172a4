// Reads the flags of a user's nvcc command.
#pragma once

#include <string>
#include <string_view>

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Returns whether this is an nvcc flag whose value may be the next word.
bool nvcc_flag_takes_a_value(std::string_view flag);

// Returns false if the flag is not nvcc's own, and should go to clang unchanged. Otherwise it
// appends any flags that this one holds for the host's compiler. `words` is the flag, followed by
// its value if that is a separate word.
bool translate_nvcc_flag(const Flags& words, Flags& for_host);

// What the flags say about the device and its arithmetic. The defaults are nvcc's, but for the
// architecture.
struct DeviceFlags {
  std::string architecture = "80";  // As in sm_80 or sm_90a.
  bool names_an_architecture = false;
  bool uses_fast_math = false;
  bool flushes_subnormals = false;
  bool has_precise_division = true;
  bool has_precise_square_root = true;
  bool contracts = true;
  bool has_per_thread_stream = false;

  int architecture_number() const { return std::stoi(architecture); }
};

// Of several architectures, this takes the newest that is simulated. Throws Error if none is.
DeviceFlags read_device_flags(const Flags& nvcc_flags);

// Returns whether the flag chooses the architectures to build for.
bool names_architectures(std::string_view flag);

// Returns whether a link argument names a library that the simulator replaces, as -lcudart and
// /opt/cuda/lib/libcublas.so do.
bool names_a_toolkit_library(std::string_view flag);

}  // namespace shapefuzz
