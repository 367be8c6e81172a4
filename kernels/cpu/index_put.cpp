// IndexPut, with any number of index tensors and masks.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/index_put_plan.hpp"

namespace kernels {
namespace {

template <class T, class Combine>
void put_slices(Call& call, const IndexPutPlan& plan, Combine combine) {
  const TensorView& x = *call.input(0);
  const T* values = static_cast<const T*>(call.input(call.input_count() - 1)->data);
  T* y = static_cast<T*>(call.output(0).data);
  std::memcpy(y, x.data, x.elements * sizeof(T));
  int64_t position = 0;
  for (const int64_t offset : plan.slice_offsets) {
    for (int64_t at = offset; at < offset + plan.slice_length; ++at) {
      y[at] = combine(y[at], values[plan.values.offset(position++)]);
    }
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(IndexPut, "IndexPut(*) with validates") {
  const IndexPutPlan plan = plan_index_put(call, index_tensors(call));
  const DType dtype = call.input(0)->dtype;
  const auto replace = [&]<class T>(T) {
    put_slices<T>(call, plan, [](T, T value) { return value; });
  };
  const auto accumulate = [&]<class T>(T) {
    put_slices<T>(call, plan, [](T old, T value) { return static_cast<T>(old + value); });
  };

  if (call.attr("accumulate") == 0) {
    with_word_type(dtype, replace);
  } else if (dtype == DType::boolean) {
    accumulate(bool{});
  } else if (!is_float(dtype)) {
    with_word_type(dtype, accumulate);
  } else if (size_of(dtype) >= 4) {
    with_float_type(dtype, accumulate);
  } else {
    call.unsupported("the CPU kernels have no 16-bit float arithmetic");
  }
}

SHAPEFUZZ_SHAPE_INFERENCE(IndexPut) {
  check_index_put_shapes(call);
  call.set_output_shape(0, call.input(0)->shape);
}

}  // namespace kernels
