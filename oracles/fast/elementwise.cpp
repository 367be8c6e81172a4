// Converts a tensor to doubles for the vectorised elementwise loops.

#include "oracles/fast/elementwise.hpp"

namespace shapefuzz {

Buffer<double> widened(const Tensor& tensor, const Shape& shape) {
  if (tensor.size() != shape.elements()) {
    const Expected expanded = copy_strided(tensor, {tensor.dtype, shape}, shape,
                                           broadcast_strides(tensor.shape, shape.rank()));
    return widened(expanded.outputs.front().exact, shape);
  }
  Buffer<double> values(tensor.size());
  with_float_storage(tensor.dtype, [&]<class Stored>() {
    vectorized([from = tensor.as<Stored>(), to = values.data()] {
      for (std::size_t position = 0; position < from.size(); ++position)
        to[position] = from[position];
    });
  });
  return values;
}

}  // namespace shapefuzz
