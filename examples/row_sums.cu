#include <shapefuzz/shapefuzz.hpp>
#include "row_sums.cuh"

SHAPEFUZZ_KERNEL(my_row_sums, "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y") {
  row_sums(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
