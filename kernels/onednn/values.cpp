#include "kernels/onednn/values.hpp"

#include <cmath>

#include "kernels/common/input_values.hpp"

namespace kernels::onednn {

using shapefuzz::DType;
using shapefuzz::TensorView;
using std::int64_t;

void decline_nan(shapefuzz::Call& call) {
  for (int index = 0; index < call.input_count(); ++index) {
    const TensorView* tensor = call.input(index);
    if (tensor != nullptr && is_float(tensor->dtype) &&
        holds_any(*tensor, [](double value) { return std::isnan(value); }))
      call.unsupported("the caller must keep NaN out");
  }
}

void decline_wide_integers(shapefuzz::Call& call, int bits) {
  for (int index = 0; index < call.input_count(); ++index) {
    const TensorView* tensor = call.input(index);
    if (tensor != nullptr && tensor->dtype == DType::i32 &&
        holds_any(*tensor, [&](double value) { return std::fabs(value) > int64_t{1} << bits; }))
      call.unsupported("integers pass through f32");
  }
}

}  // namespace kernels::onednn
