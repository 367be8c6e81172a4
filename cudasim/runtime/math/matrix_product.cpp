
#include "cudasim/runtime/math/matrix_product.hpp"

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

// Calls visit(the register, the element's first bit in it, the element's row-major position).
void for_each_element(Requests requests, Part part, const Fragment& fragment, auto visit) {
  for (int element = 0; element < fragment.elements_per_lane(); ++element) {
    const int index = element / fragment.elements_per_register();
    const int shift = element % fragment.elements_per_register() * width_of(fragment.type);
    const int first = fragment.row_of(element) * fragment.columns + fragment.column_of(element);
    for (int lane = 0; lane < warp_size; ++lane) {
      visit((registers_of(requests[lane]).*part)[index], shift,
            first + lane / 4 * fragment.columns + lane % 4 * fragment.run);
    }
  }
}

void gather(Requests requests, Part part, const Fragment& fragment, Matrix& matrix) {
  const auto value_of = part == &MatrixRegisters::c ? sum_value : factor_value;
  for_each_element(requests, part, fragment, [&](std::uint64_t bits, int shift, int position) {
    matrix[position] = value_of(bits >> shift, fragment.type);
  });
}

}  // namespace

void multiply_matrices_of(Requests requests) {
  const MatrixProduct product = registers_of(requests[0]).product;
  // These are static because, as locals, they would enlarge the resident stack of every fiber that
  // runs this function.
  static Matrix a;
  static Matrix b;
  static Matrix c;
  gather(requests, &MatrixRegisters::a, product.a(), a);
  gather(requests, &MatrixRegisters::b, product.b(), b);
  gather(requests, &MatrixRegisters::c, product.c(), c);

  const auto store_sum = [&](std::uint64_t& bits, int shift, int position) {
    const int row = position / product.n;
    const int column = position % product.n;
    double sum = c[position];
    for (int step = 0; step < product.k; ++step) {
      sum += a[row * product.k + step] * b[column * product.k + step];
    }
    bits = (bits & low_bits(shift)) | sum_bits(sum, product) << shift;
  };
  for_each_element(requests, &MatrixRegisters::c, product.d(), store_sum);
}

}  // namespace shapefuzz::cudasim
