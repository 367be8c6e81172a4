// Rounds an expected output to a tensor, and joins lists of expected outputs.

#include "oracles/framework/expected.hpp"

namespace shapefuzz {

Tensor ExpectedTensor::rounded() const {
  if (estimates.empty()) return exact;
  Tensor tensor = Tensor::unset(exact.dtype, exact.shape);
  for (int64_t position = 0; position < estimates.size(); ++position)
    tensor.set_real(position, estimates[position].value);
  return tensor;
}

Expected operator+(Expected first, Expected second) {
  if (!first.validity.is_defined()) return first;
  if (!second.validity.is_defined()) return second;
  for (ExpectedTensor& output : second.outputs) first.outputs.push_back(std::move(output));
  return first;
}

}  // namespace shapefuzz
