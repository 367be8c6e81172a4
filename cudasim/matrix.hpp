// Describes how a warp holds the matrices of a tensor-core product, D = A * B + C, for wmma and
// mma.sync.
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

// The shape and types of a product, which lowered code stores as one 64-bit integer. A factor whose
// type is f32 holds tf32 values.
struct MatrixProduct {
  std::uint8_t m = 0;
  std::uint8_t n = 0;
  std::uint8_t k = 0;
  Scalar a_type = Scalar::f16;
  Scalar b_type = Scalar::f16;
  Scalar c_type = Scalar::f32;
  Scalar d_type = Scalar::f32;
  bool saturates = false;

  constexpr Fragment a() const { return Fragment::of_factor(m, k, a_type); }
  constexpr Fragment b() const { return Fragment::of_factor(n, k, b_type); }
  constexpr Fragment c() const { return Fragment::of_sum(m, n, c_type); }
  constexpr Fragment d() const { return Fragment::of_sum(m, n, d_type); }
};
static_assert(sizeof(MatrixProduct) == 8);

constexpr int max_fragment_registers = 8;

// One lane's operands, which live on its stack. The runtime overwrites `c` with the result D.
struct MatrixRegisters {
  MatrixProduct product;
  std::array<std::uint64_t, max_fragment_registers> a;
  std::array<std::uint64_t, max_fragment_registers> b;
  std::array<std::uint64_t, max_fragment_registers> c;
};

}  // namespace shapefuzz::cudasim
