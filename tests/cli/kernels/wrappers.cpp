// Kernels whose work is done in prebuilt.c, which the test compiles, and some that do their own.

#include <dlfcn.h>

#include <cstring>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

extern "C" void negate(const float* x, float* y, long n);
extern "C" void transpose(const float* x, float* y, long rows, long cols);
extern "C" void relu(const float* x, float* y, long n);
extern "C" int is_ready();

#define KERNEL(name, signature, statements) \
  SHAPEFUZZ_KERNEL(name, signature) {       \
    const float* x = call.in<float>("x");   \
    float* y = call.out<float>("y");        \
    const long rows = call["rows"];         \
    const long cols = call["cols"];         \
    statements;                             \
  }
#define NEG(name, statements) KERNEL(name, "Neg(x: f32[rows, cols]) -> y", statements)

NEG(wraps_one_call, negate(x, y, rows* cols))
NEG(wraps_each_row,
    for (long row = 0; row < rows; ++row) negate(x + row * cols, y + row * cols, cols))
NEG(wraps_with_ceremony, std::vector<long> dims; dims.push_back(rows); dims.push_back(cols);
    if (rows > 0 && is_ready() != 0) negate(x, y, dims[0] * dims[1]))
KERNEL(wraps_a_choice, "Relu(x: f32[rows, cols]) -> y", relu(x, y, rows* cols))
KERNEL(wraps_a_move, "Transpose(x: f32[rows, cols]) -> y", transpose(x, y, rows, cols))

NEG(opens_at_run_time, static const auto opened = reinterpret_cast<decltype(&negate)>(
                           dlsym(dlopen("./libprebuilt.so", RTLD_NOW), "negate"));
    opened(x, y, rows* cols))

NEG(own_loop, for (long i = 0; i < rows * cols; ++i) y[i] = -x[i])
NEG(own_loop_with_a_helper, for (long i = 0; i < rows * cols * is_ready(); ++i) y[i] = -x[i])
KERNEL(own_copy, "Reshape(x: f32[rows, cols], shape=[rows * cols], allowzero=1) -> y",
       std::memcpy(y, x, rows* cols * sizeof(float)))
KERNEL(own_identity, "Cast(x: f32[rows, cols], to=f32) -> y",
       std::memcpy(y, x, rows* cols * sizeof(float)))
KERNEL(own_row_copies, "Tile(x: f32[rows, cols], repeats=[1, 2]) -> y",
       for (long row = 0; row < 2 * rows; ++row)
           std::memcpy(y + row * cols, x + row / 2 * cols, cols * sizeof(float)))
