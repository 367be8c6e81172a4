// Runs kernels that are registered in Python files. Their worker is a Python process, which loads
// the engine as a library: see targets/python/bridge/bridge.hpp.
#pragma once

#include "targets/common/builder.hpp"

namespace shapefuzz {

inline bool is_python_file(const std::string& word) { return word.ends_with(".py"); }

// With `has_gpu`, kernels on `cuda` run on a real GPU. Otherwise that device is simulated.
std::unique_ptr<TargetBuilder> python_builder(bool has_gpu);

// Returns the Python that SHAPEFUZZ_PYTHON names, or else that of the bundled PyTorch, or else the
// one on PATH.
Path chosen_python(const Installation& installation);

}  // namespace shapefuzz
