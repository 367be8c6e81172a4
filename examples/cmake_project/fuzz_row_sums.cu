#include <shapefuzz/shapefuzz.hpp>

#include "kernels.hpp"

SHAPEFUZZ_KERNEL(cuda_row_sums, "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y") {
  row_sums(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
