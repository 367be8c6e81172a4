// Runs a program through the boxed dispatcher.
#pragma once

#include "kernels/torch/program.hpp"

namespace kernels::pytorch {

struct Refusal {
  // PyTorch has no kernel for this type or device.
  bool is_not_implemented = false;
  std::string message;
};

// Sets the shapes of the case's outputs and, on the CPU, fills them. Returns PyTorch's error, if
// any.
std::optional<Refusal> execute(const Program& program);

// Runs the program only to see whether PyTorch refuses it, and delivers no results.
bool is_refused(const Program& program);

}  // namespace kernels::pytorch
