// ONNX ReduceMin and ReduceMax: the least or greatest element along `axes`. NaN propagates. The
// maximum of nothing is -inf or the type's lowest integer, and the minimum is the opposite.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

// Returns the highest or the lowest number that a tensor of T can hold.
template <class T>
T end_of_type(bool is_highest) {
  if constexpr (std::is_same_v<T, ExactInt>) {
    return is_highest ? arithmetic().highest_integer : arithmetic().lowest_integer;
  } else {
    return is_highest ? INFINITY : -INFINITY;
  }
}

bool define(Name name, bool is_max) {
  Operator op = reduction_operator(name);
  op.inputs[0].dtypes = op.inputs[0].dtypes | DTypeSet{DType::i8, DType::u8, DType::boolean};
  op.formula = on_numbers(reducing([is_max]<class T>(std::span<const T> group) {
    T best = end_of_type<T>(!is_max);
    for (const T& x : group) best = is_max ? max(best, x) : min(best, x);
    return best;
  }));
  op.computes_values = false;
  return register_operator(std::move(op));
}

const bool registered = define("ReduceMin", false) && define("ReduceMax", true);

}  // namespace
}  // namespace shapefuzz
