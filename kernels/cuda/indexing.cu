// Operators that move elements to other places: Reshape, Gather and IndexPut.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/index_put_plan.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

template <class T>
__global__ void gather(AxisPlan plan, Indices indices, int64_t index_count, const T* x, T* y,
                       int64_t elements) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) {
    const int64_t slice = at / plan.inner;
    const int64_t index = indices.wrapped(slice % index_count, plan.extent);
    y[at] = x[(slice / index_count * plan.extent + index) * plan.inner + at % plan.inner];
  }
}

// atomicAdd takes unsigned long long, which is not the type that uint64_t names.
template <class T>
using Atomic = std::conditional_t<std::is_same_v<T, std::uint64_t>, unsigned long long, T>;

template <class T>
__global__ void put_slices(const int64_t* slice_offsets, int64_t slice_length, Walk walk,
                           const T* values, T* y, int64_t count, bool accumulate) {
  for (int64_t at = first_item(); at < count; at += grid_size()) {
    T* place = y + slice_offsets[at / slice_length] + at % slice_length;
    const T value = values[walk.offset(at)];
    if (accumulate) {
      atomicAdd(place, value);
    } else {
      *place = value;
    }
  }
}

auto upload(const std::vector<int64_t>& values) {
  const std::size_t bytes = values.size() * sizeof(int64_t);
  int64_t* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  std::unique_ptr<int64_t, cudaError_t (*)(void*)> owner(memory, cudaFree);
  check(cudaMemcpy(memory, values.data(), bytes, cudaMemcpyHostToDevice));
  return owner;
}

}  // namespace

SHAPEFUZZ_KERNEL(Reshape, KERNELS_RESHAPE) {
  reshaped_dims(call);
  copy_on_device(call.tensor("x"), call.tensor("y"));
}

SHAPEFUZZ_KERNEL(Gather, KERNELS_GATHER) {
  const AxisPlan plan = plan_axis(call);
  const TensorView& indices = call.tensor("indices");
  check_range(call, HostCopy(indices).view(), -plan.extent, plan.extent - 1);
  const int64_t elements = call.elements("y");
  with_word_type(call.dtype("x"), [&]<class T>(T) {
    launch_items(gather<T>, elements, plan, Indices(indices), indices.elements, call.in<T>("x"),
                 call.out<T>("y"), elements);
  });
}

SHAPEFUZZ_KERNEL(IndexPut,
                 "IndexPut(x: f32|f64|i32|i64[...], index: i32|i64|bool[...], "
                 "values: f32|f64|i32|i64[...], accumulate=*) -> y with validates") {
  const IndexPutPlan plan = plan_index_put(call, {HostCopy(call.tensor("index")).view()});
  copy_on_device(call.tensor("x"), call.tensor("y"));
  const int64_t count = std::ssize(plan.slice_offsets) * plan.slice_length;
  if (count == 0) return;

  const auto slice_offsets = upload(plan.slice_offsets);
  with_number_type(call.dtype("x"), [&]<class Stored>(Stored) {
    using T = Atomic<Stored>;
    launch_items(put_slices<T>, count, slice_offsets.get(), plan.slice_length, plan.values,
                 call.in<T>("values"), call.out<T>("y"), count, call.attr("accumulate") != 0);
  });
}

}  // namespace kernels
