// Declares the hooks that compute one PTX instruction. Operands and results are bits.
#pragma once

#include <cstdint>

#include "cudasim/instruction.hpp"

namespace shapefuzz::cudasim {

extern "C" std::uint64_t cudasim_float(Instruction instruction, std::uint64_t a, std::uint64_t b,
                                       std::uint64_t c);
extern "C" std::uint64_t cudasim_integer(Instruction instruction, std::uint64_t a, std::uint64_t b,
                                         std::uint64_t c, std::uint64_t d);

}  // namespace shapefuzz::cudasim
