// Defines the simulator's own layout of a CUtensorMap, which CUDA leaves opaque.
#pragma once

#include <cuda.h>

#include <array>
#include <cstdint>

#include "cudasim/instruction.hpp"

namespace shapefuzz::cudasim {

constexpr int max_tensor_rank = 5;
constexpr std::uint32_t max_box_size = 256;

// Every array starts with the innermost dim.
struct TensorMap {
  static constexpr std::uint64_t valid_mark = 0x7465'6e73'6f72'6d70;

  std::uint64_t address = 0;
  // CUTLASS clears a bit of this word, to get around a fault of some drivers.
  std::uint64_t unused = 0;
  std::uint64_t mark = valid_mark;
  std::array<std::uint64_t, max_tensor_rank> strides = {};  // In bytes. The first is not used.
  std::array<std::uint32_t, max_tensor_rank> last_indices = {};
  std::array<std::uint16_t, max_tensor_rank> box = {};
  std::array<std::uint8_t, max_tensor_rank> steps = {};
  std::uint8_t rank = 0;
  std::uint8_t type = 0;     // A CUtensorMapDataType.
  std::uint8_t swizzle = 0;  // A CUtensorMapSwizzle.
  bool fills_with_nan = false;

  Scalar scalar() const {
    using enum Scalar;
    return std::array{u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32, f32, f32}[type];
  }
  std::uint32_t element_bytes() const { return width_of(scalar()) / 8; }
  std::uint32_t swizzle_span() const { return 16U << swizzle; }
};
static_assert(sizeof(TensorMap) <= sizeof(CUtensorMap));

}  // namespace shapefuzz::cudasim
