
#include "cudasim/runtime/math/matrix_product.hpp"

#include <shapefuzz/vectorized.hpp>

#include "cudasim/matrix.hpp"
#include "cudasim/runtime/math/matrix_elements.hpp"

namespace shapefuzz::cudasim {
namespace {

using Requests = std::span<LaneRequest, warp_size>;
using Part = decltype(&MatrixRegisters::a);
using Matrix = std::array<double, std::size_t{warp_size} * max_fragment_registers * 4>;

MatrixRegisters& registers_of(const LaneRequest& request) {
  return *reinterpret_cast<MatrixRegisters*>(request.value.bits);
}

// Calls visit(the register, the element's first bit in it, its row, its column).
[[gnu::always_inline]] void for_each_element(Requests requests, Part part, const Fragment& fragment,
                                             auto visit) {
  for (int element = 0; element < fragment.elements_per_lane(); ++element) {
    const int index = element / fragment.elements_per_register();
    const int shift = element % fragment.elements_per_register() * width_of(fragment.type);
    const int row = fragment.row_of(element), column = fragment.column_of(element);
    for (int lane = 0; lane < warp_size; ++lane)
      visit((registers_of(requests[lane]).*part)[index], shift, row + lane / 4,
            column + lane % 4 * fragment.run);
  }
}

// Calls `function` with the type. The usual ones are constants, so each gets a loop of its own.
void with_type(Scalar type, auto function) {
  if (type == Scalar::f16) return function(std::integral_constant<Scalar, Scalar::f16>());
  if (type == Scalar::bf16) return function(std::integral_constant<Scalar, Scalar::bf16>());
  if (type == Scalar::f32) return function(std::integral_constant<Scalar, Scalar::f32>());
  function(type);
}

template <auto ValueOf>
void gather(Requests requests, Part part, const Fragment& fragment, int row_step, int column_step,
            Matrix& matrix) {
  with_type(fragment.type, [&](auto type) {
    for_each_element(requests, part, fragment,
                     [&](std::uint64_t bits, int shift, int row, int column) {
                       matrix[row * row_step + column * column_step] = ValueOf(bits >> shift, type);
                     });
  });
}

}  // namespace

void add_row_product(const MatrixProduct& product, const double* left, const double* right,
                     std::size_t row_step, double* sums) {
  vectorized([&] {
    using Eight [[gnu::vector_size(64), gnu::aligned(8)]] = double;
    for (int column = 0; column < product.n; column += 8) {
      Eight eight = reinterpret_cast<Eight&>(sums[column]);
      for (int step = 0; step < product.k; ++step)
        eight += left[step] * reinterpret_cast<const Eight&>(right[step * row_step + column]);
      reinterpret_cast<Eight&>(sums[column]) = eight;
    }
  });
}

void multiply_matrices_of(Requests requests) {
  const MatrixProduct product = registers_of(requests[0]).product;
  // These are static because, as locals, they would enlarge the resident stack of every fiber that
  // runs this function.
  static Matrix a;
  static Matrix b;
  static Matrix c;
  gather<factor_value>(requests, &MatrixRegisters::a, product.a(), product.k, 1, a);
  gather<factor_value>(requests, &MatrixRegisters::b, product.b(), 1, product.n, b);
  gather<sum_value>(requests, &MatrixRegisters::c, product.c(), product.n, 1, c);
  for (std::size_t row = 0; row < product.m; ++row)
    add_row_product(product, &a[row * product.k], b.data(), product.n, &c[row * product.n]);

  with_type(product.d_type, [&](auto type) {
    for_each_element(requests, &MatrixRegisters::c, product.d(),
                     [&](std::uint64_t& bits, int shift, int row, int column) {
                       bits = (bits & low_bits(shift)) |
                              sum_bits(c[row * product.n + column], type, product.saturates)
                                  << shift;
                     });
  });
}

}  // namespace shapefuzz::cudasim
