// Registers tables of ATen's operators as targets.
#pragma once

#include <initializer_list>

#include "kernels/torch/backend.hpp"

namespace kernels::pytorch {

// Flags for the optional variants of a row. Every row also varies strides, alignment, threads and
// instruction sets.
enum Feature : std::uint8_t {
  takes_out = 1,
  in_place = 2,
  takes_numbers = 4,
  channels_last = 8,
  onednn = 16,
  flash = 32,
};

struct Row {
  // `float` stands for the four float types, and every input may be strided and unaligned. A
  // signature with `backward` runs the recipe under autograd, and has the form "backward".
  const char* signature;
  Recipe recipe;
  int features = 0;
  const char* form = "";
};

bool register_rows(std::initializer_list<Row> rows);

}  // namespace kernels::pytorch
