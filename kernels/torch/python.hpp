// Writes a program as a Python reproducer.
#pragma once

#include "kernels/torch/program.hpp"

namespace kernels::pytorch {

// `library` is the file that registers a custom operator, or empty.
shapefuzz::NativeCall python_of(const Program& program, const std::string& library);

}  // namespace kernels::pytorch
