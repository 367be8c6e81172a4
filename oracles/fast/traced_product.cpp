#include "oracles/fast/traced_product.hpp"

#include <memory>

#include "oracles/fast/matrix_product.hpp"

namespace shapefuzz {
namespace {

Values<Real> copy_of(const Matrix<Real>& matrix) {
  return compute({matrix.rows, matrix.columns},
                 [&](const Index& at) { return matrix(at[0], at[1]); });
}

Matrix<Real> whole(const Values<Real>& values) { return {values, 0, values.dim(0), values.dim(1)}; }

// Adds the product of `left` and `right` to the gradients of an operand's elements.
void pass_to(Tape& tape, const Values<Real>& operand, const Matrix<Real>& left,
             const Matrix<Real>& right) {
  if (!is_traced(whole(operand))) return;
  Buffer<Real> gradients(operand.size());
  fast_product(left, right, gradients.data());
  for (int64_t at = 0; at < operand.size(); ++at) tape.add_gradient(operand[at], gradients[at]);
}

}  // namespace

bool is_traced(const Matrix<Real>& matrix) {
  if (matrix.values.numbers().empty()) return false;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    for (int64_t column = 0; column < matrix.columns; ++column) {
      if (matrix(row, column).is_traced()) return true;
    }
  }
  return false;
}

void traced_product(const Matrix<Real>& a, const Matrix<Real>& b, Real* y) {
  const auto operands =
      std::make_shared<const std::array<Values<Real>, 2>>(std::array{copy_of(a), copy_of(b)});
  const auto constants = [operands](int index) {
    return elementwise(Tape::untraced, (*operands)[index]);
  };
  fast_product(whole(constants(0)), whole(constants(1)), y);

  const Shape shape = {a.rows, b.columns};
  Tape::block(std::span(y, shape.elements()), [=](Tape& tape, std::span<const Real> gradients) {
    const Values<Real> dy = compute_flat(shape, [&](int64_t at) { return gradients[at]; });
    pass_to(tape, (*operands)[0], whole(dy), whole(constants(1)).transposed());
    pass_to(tape, (*operands)[1], whole(constants(0)).transposed(), whole(dy));
  });
}

}  // namespace shapefuzz
