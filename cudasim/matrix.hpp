// Describes how a warp holds the matrices of a tensor-core product, D = A * B + C, for wmma,
// mma.sync and wgmma.
//
// A matrix is cut into tiles that are 8 rows high and 4 runs wide, where a run is a few adjacent
// elements of a row. Each of the 32 lanes holds one run of every tile, and tiles are numbered down
// the columns first. B is held as its transpose. The PTX ISA gives this layout for mma.sync. It
// leaves the layout of wmma unspecified, so the simulator uses the same one.
#pragma once

#include <array>
#include <cstdint>

#include "cudasim/instruction.hpp"

namespace shapefuzz::cudasim {

constexpr int packed_in_register(Scalar type) {
  return width_of(type) < 32 ? 32 / width_of(type) : 1;
}

// The shape of one matrix, and which of its elements each lane holds.
struct Fragment {
  int rows;
  int columns;
  Scalar type;
  int run;  // The number of elements in a run.

  // A and B are the factors, and C and D are the sums.
  static constexpr Fragment of_factor(int rows, int depth, Scalar type) {
    return {rows, depth, type, packed_in_register(type)};
  }
  static constexpr Fragment of_sum(int rows, int columns, Scalar type) {
    return {rows, columns, type, 2};
  }

  constexpr int elements_per_lane() const { return rows * columns / 32; }
  constexpr int elements_per_register() const { return packed_in_register(type); }
  constexpr int registers() const { return elements_per_lane() / elements_per_register(); }

  // These give the position of lane 0's `element`. Any other lane's is `lane / 4` rows and `lane %
  // 4` runs further on.
  constexpr int row_of(int element) const { return element / run % (rows / 8) * 8; }
  constexpr int column_of(int element) const {
    return element / run / (rows / 8) * 4 * run + element % run;
  }
};

// The shape and types of a product, which lowered code stores as bytes. A factor whose type is f32
// holds tf32 values.
struct alignas(8) MatrixProduct {
  std::uint8_t m = 0;
  std::uint8_t k = 0;
  std::uint16_t n = 0;
  Scalar a_type = Scalar::f16;
  Scalar b_type = Scalar::f16;
  Scalar c_type = Scalar::f32;
  Scalar d_type = Scalar::f32;
  bool saturates = false;
  std::array<std::uint8_t, 7> padding = {};  // So that every byte has a value.

  constexpr Fragment a() const { return Fragment::of_factor(m, k, a_type); }
  constexpr Fragment b() const { return Fragment::of_factor(n, k, b_type); }
  constexpr Fragment c() const { return Fragment::of_sum(m, n, c_type); }
  constexpr Fragment d() const { return Fragment::of_sum(m, n, d_type); }
};

constexpr int max_fragment_registers = 8;

// One lane's operands, which live on its stack. The runtime overwrites `c` with the result D.
struct MatrixRegisters {
  MatrixProduct product;
  std::array<std::uint64_t, max_fragment_registers> a;
  std::array<std::uint64_t, max_fragment_registers> b;
  std::array<std::uint64_t, max_fragment_registers> c;
};

// One thread's operands of a wgmma, on its stack. Each of the four warps has 16 rows of A and D,
// laid out as above. The runtime overwrites `sums` with the result.
struct WarpgroupOperands {
  struct Factor {
    std::uint64_t descriptor;  // Where it is in shared memory.
    std::int32_t sign;
    std::uint32_t is_transposed;
  };

  MatrixProduct product;
  Factor a;
  Factor b;
  std::uint32_t has_a_in_registers;
  std::uint32_t accumulates;
  std::array<std::uint32_t, 4> a_registers;
  std::array<std::uint32_t, 128> sums;
};

}  // namespace shapefuzz::cudasim
