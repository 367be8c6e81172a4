// The kernels as shapefuzz tests them, over the same shapes as rivals/problem.cpp and
// rivals/with_hypothesis.py draw.

#include <shapefuzz/shapefuzz.hpp>

#include "bench/speed/kernels.hpp"

// To show how cost grows with size, SCALE fixes each output at 1024 * SCALE elements.
#ifdef SCALE
#define SHAPES(ranges, fixed) " where " fixed " * " SCALE
#else
#define SHAPES(ranges, fixed) " where " ranges
#endif

SHAPEFUZZ_KERNEL(add, "Add(a: f32[n], b: f32[n]) -> y" SHAPES("n <= 1024", "n == 1024")) {
  add(call.in<float>("a"), call.in<float>("b"), call.out<float>("y"), call["n"]);
}

SHAPEFUZZ_KERNEL(softmax, "Softmax(x: f32[rows, cols]) -> y" SHAPES("rows <= 16, cols <= 64",
                                                                    "cols == 64, rows == 16")) {
  softmax(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}

SHAPEFUZZ_KERNEL(matmul,
                 "MatMul(a: f32[m, k], b: f32[k, n]) -> y" SHAPES("m <= 32, k <= 32, n <= 32",
                                                                  "n == 32, k == 32, m == 32")) {
  matmul(call.in<float>("a"), call.in<float>("b"), call.out<float>("y"), call["m"], call["k"],
         call["n"]);
}

SHAPEFUZZ_KERNEL(gather, "Gather(table: f32[n, d], ids: i64[k] in -n..n) -> y" SHAPES(
                             "n > 0, n <= 32, d <= 32, k <= 32", "n == 32, d == 32, k == 32")) {
  gather(call.in<float>("table"), call.in<int64_t>("ids"), call.out<float>("y"), call["n"],
         call["d"], call["k"]);
}
