// Kernels as a worker loads them: a shared object whose static initializers register targets.
#pragma once

#include "core/files.hpp"

namespace shapefuzz {

struct Module {
  // Has sanitizers and edge coverage, and runs most cases.
  Path library;
  // The same code with comparisons traced as well, which is slower. Empty if there is none.
  Path traced_library;
  // Searched first for the shared libraries that the module needs. Usually empty.
  Path library_path;
  // Built by nvcc, for a real GPU.
  bool uses_gpu = false;
};

}  // namespace shapefuzz
