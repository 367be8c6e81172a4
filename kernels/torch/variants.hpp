// Reads a case's variants: the choices of how a call is made, none of which may change its answer.
// A signature names those that apply to it.
#pragma once

#include <string>
#include <string_view>

#include <shapefuzz/call.hpp>

#include "kernels/torch/signature_words.hpp"

namespace kernels::pytorch {

enum class Result : std::uint8_t {
  returned,
  // With `out=`: a dense tensor, an empty one to be resized, or one whose strides ascend.
  out,
  out_empty,
  out_transposed
};

struct Variants {
  // A process's first call fixes these two for all later calls.
  int threads = 1;
  // "native", or a value of ATEN_CPU_CAPABILITY.
  std::string_view isa = "native";

  // The Meta device infers shapes first.
  bool checks_meta = true;
  bool uses_onednn = true;
  bool uses_flash_attention = true;
  // Inputs of rank 4 and 5 are converted first.
  bool is_channels_last = false;
  // An operand of rank 0 is passed as a number.
  bool passes_numbers = false;
  Result result = Result::returned;
};

Variants variants_of(shapefuzz::Call& call, const SignatureWords& words);

// The values of ATEN_CPU_CAPABILITY that this CPU can run, best first. PyTorch does not check.
std::vector<std::string> instruction_sets();

}  // namespace kernels::pytorch
