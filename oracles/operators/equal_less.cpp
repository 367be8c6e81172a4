// ONNX Equal and Less, with NumPy's broadcasting.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

// Either answer is right if it depends on whether a kernel reads a subnormal as zero.
template <class Holds>
AnyOf compare_floats(const Holds& holds, double a, double b) {
  const auto flushed = [](double value) { return may_be_flushed(value) ? 0 : value; };
  const bool answer = holds(a, b);
  return answer == holds(flushed(a), flushed(b)) ? AnyOf{answer} : AnyOf{answer, {0, 1}};
}

template <class Holds>
bool define(Name name, DTypeSet dtypes, Holds holds) {
  Operator op = binary_operator(name, dtypes);
  op.infer = [](const Case& c) { return broadcast_all(c, DType::boolean); };
  op.reference = [holds](const Case& c, OutputTypes out) {
    const Tensor& a = c.input(0);
    const Tensor& b = c.input(1);
    const Strides a_strides = broadcast_strides(a.shape, out[0].shape.rank());
    const Strides b_strides = broadcast_strides(b.shape, out[0].shape.rank());
    return tabulate(out[0], [&](const Index& at) {
      const int64_t i = offset_of(at, a_strides);
      const int64_t j = offset_of(at, b_strides);
      return is_float(a.dtype) ? compare_floats(holds, a.real(i), b.real(j))
                               : AnyOf{holds(a.integer(i), b.integer(j))};
    });
  };
  op.computes_values = false;
  return register_operator(std::move(op));
}

const bool registered = define("Equal", number_types | DTypeSet{DType::boolean}, std::equal_to()) &&
                        define("Less", number_types, std::less());

}  // namespace
}  // namespace shapefuzz
