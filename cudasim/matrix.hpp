// A warp's product of matrices, D = A * B + C, as wmma and mma.sync compute it.
//
// A matrix is cut into tiles of 8 rows and 4 runs of elements. Each lane holds one run of every
// tile, and the tiles are counted downwards first. B is held as its transpose. This is the layout
// that the PTX ISA gives for mma.sync. It leaves wmma's unspecified, so that uses the same.
#pragma once

#include <array>
#include <cstdint>

#include "cudasim/instruction.hpp"

namespace shapefuzz::cudasim {

constexpr int packed_in_register(Scalar type) {
  return width_of(type) < 32 ? 32 / width_of(type) : 1;
}

struct Fragment {
  int rows;
  int columns;
  Scalar type;
  int run;

  static constexpr Fragment of_factor(int rows, int depth, Scalar type) {
    return {rows, depth, type, packed_in_register(type)};
  }
  static constexpr Fragment of_sum(int rows, int columns, Scalar type) {
    return {rows, columns, type, 2};
  }

  constexpr int elements_per_lane() const { return rows * columns / 32; }
  constexpr int elements_per_register() const { return packed_in_register(type); }
  constexpr int registers() const { return elements_per_lane() / elements_per_register(); }

  // Of lane 0's element. Any other lane's is `lane / 4` rows and `lane % 4` runs further on.
  constexpr int row_of(int element) const { return element / run % (rows / 8) * 8; }
  constexpr int column_of(int element) const {
    return element / run / (rows / 8) * 4 * run + element % run;
  }
};

// Passed in one register. A factor of type f32 is tf32.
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

// One lane's part, on its stack. D takes the place of C.
struct MatrixRegisters {
  MatrixProduct product;
  std::array<std::uint64_t, max_fragment_registers> a;
  std::array<std::uint64_t, max_fragment_registers> b;
  std::array<std::uint64_t, max_fragment_registers> c;
};

}  // namespace shapefuzz::cudasim
