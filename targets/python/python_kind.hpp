// Runs kernels that are registered in Python files. Their worker is a Python process, which loads
// the engine as a library: see targets/python/bridge/bridge.hpp.
#pragma once

#include "targets/common/builder.hpp"

namespace shapefuzz {

inline bool is_python_file(const std::string& word) { return word.ends_with(".py"); }

// Where kernels on `cuda` run. The second has nvcc compile extensions, even if clang can.
enum class PythonDevice : std::uint8_t { simulator, simulator_with_nvcc, gpu };

std::unique_ptr<TargetBuilder> python_builder(PythonDevice device);

}  // namespace shapefuzz
