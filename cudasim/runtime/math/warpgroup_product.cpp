#include "cudasim/runtime/math/warpgroup_product.hpp"

#include <cstring>

#include "cudasim/runtime/math/matrix_elements.hpp"
#include "cudasim/runtime/math/matrix_product.hpp"

namespace shapefuzz::cudasim {
namespace {

constexpr int max_depth = 32;
constexpr int max_columns = 256;
constexpr int warp_rows = 16;

using Columns = std::array<double, max_columns>;

template <class Bits>
void decode_as(std::span<const std::byte, 32> row, Scalar type, double* to, std::size_t stride) {
  for (std::size_t step = 0; step < row.size() / sizeof(Bits); ++step) {
    Bits bits;
    std::memcpy(&bits, &row[step * sizeof bits], sizeof bits);
    to[step * stride] = factor_value(bits, type);
  }
}

void decode_row(std::span<const std::byte, 32> row, Scalar type, double* to, std::size_t stride) {
  if (width_of(type) == 8) return decode_as<std::uint8_t>(row, type, to, stride);
  if (width_of(type) == 16) return decode_as<std::uint16_t>(row, type, to, stride);
  decode_as<std::uint32_t>(row, type, to, stride);
}

// Adds one row of products to the sums of the four threads that hold it. `half` is 1 for the lower
// 8 rows of a warp's 16.
void add_to_sums(std::span<const double> products, std::span<WarpgroupOperands* const> holders,
                 std::size_t half) {
  for (std::size_t holder = 0; holder < holders.size(); ++holder) {
    WarpgroupOperands& own = *holders[holder];
    const Scalar type = own.product.d_type;
    const auto added = [&](std::uint32_t bits, double product) -> std::uint32_t {
      if (type == Scalar::f32) {
        const double sum = own.accumulates != 0 ? product + std::bit_cast<float>(bits) : product;
        return bits_of(sum, Scalar::f32, Rounding::nearest);
      }
      return sum_bits(own.accumulates != 0 ? product + sum_value(bits, type) : product, type,
                      own.product.saturates);
    };
    for (std::size_t tile = 0; tile < products.size() / 8; ++tile) {
      const double* pair = &products[8 * tile + 2 * holder];
      if (type == Scalar::f16) {
        std::uint32_t& both = own.sums[2 * tile + half];
        both = added(both, pair[0]) | added(both >> 16, pair[1]) << 16;
      } else {
        std::uint32_t* sums = &own.sums[4 * tile + 2 * half];
        sums[0] = added(sums[0], pair[0]);
        sums[1] = added(sums[1], pair[1]);
      }
    }
  }
}

}  // namespace

// In bytes, every type has the same layout: a register is 4 bytes of a row.
void gather_rows(WarpgroupThreads threads, FactorRows& a) {
  for (int thread = 0; thread < warpgroup_size; ++thread) {
    const int lane = thread % warp_size;
    for (int index = 0; index < 4; ++index) {
      const int row = thread / warp_size * warp_rows + lane / 4 + index % 2 * 8;
      std::memcpy(&a[row][index / 2 * 16 + lane % 4 * 4], &threads[thread]->a_registers[index], 4);
    }
  }
}

void multiply_rows(const FactorRows& a, const FactorRows& b, WarpgroupThreads threads) {
  const WarpgroupOperands& first = *threads[0];
  const MatrixProduct product = first.product;
  static std::array<double, std::size_t{max_depth} * max_columns> right;
  static Columns products;
  for (int column = 0; column < product.n; ++column)
    decode_row(b[column], product.b_type, &right[column], max_columns);

  for (int row = 0; row < product.m; ++row) {
    std::array<double, max_depth> left;
    decode_row(a[row], product.a_type, left.data(), 1);
    for (double& factor : std::span(left).first(product.k)) factor *= first.a.sign * first.b.sign;
    std::fill_n(products.begin(), product.n, 0);
    add_row_product(product, left.data(), right.data(), max_columns, products.data());
    add_to_sums(std::span(products).first(product.n),
                threads.subspan(row / warp_rows * warp_size + row % 8 * 4, 4), row / 8 % 2);
  }
}

}  // namespace shapefuzz::cudasim
