// Portable kernels that use each part of `call`, and that fail in each way.

#ifdef _OPENMP
#include <omp.h>
#endif

#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace {

void negate(shapefuzz::Call& call) {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = -x[i];
}

}  // namespace

#define NEGATION(name, statements)                              \
  SHAPEFUZZ_KERNEL(name, "Neg(x: f32[n]) -> y where n < 100") { \
    [[maybe_unused]] const int64_t n = call["n"];               \
    negate(call);                                               \
    statements;                                                 \
  }

NEGATION(plain_right, )
NEGATION(heap_right, std::vector<float> copy(n); copy.resize(3 * n);
         call.scratch<float>(n + 1)[n] = 0)
NEGATION(thread_right, std::thread([&] { std::vector<int> unused(n); }).join())

SHAPEFUZZ_KERNEL(views_right, "Neg(x: f32[m, n] strided) -> y") {
  const float* x = call.in<float>("x");
  const int64_t rows = call.dim("x", 0), cols = call.dim("x", -1);
  const int64_t down = call.stride("x", 0), across = call.stride("x", 1);
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t col = 0; col < cols; ++col) y[row * cols + col] = -x[row * down + col * across];
  }
}

SHAPEFUZZ_KERNEL(attribute_right, "LeakyRelu(x: f32[n], alpha in 0.1..0.9) -> y over x") {
  const auto alpha = call.attr<float>("alpha");
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = x[i] < 0 ? alpha * x[i] : x[i];
}

NEGATION(overflows, volatile int most = 0x7fffffff; most = most + (n > 6))
NEGATION(throws, if (n > 6) throw std::runtime_error("too long"))
NEGATION(aborts, if (n > 6) std::abort())
NEGATION(hangs, for (volatile bool is_stuck = n > 6; is_stuck;))
NEGATION(writes_its_input, if (n > 6) const_cast<float*>(call.in<float>("x"))[3] = 1.25F)
NEGATION(writes_before, if (n > 6) call.out<float>("y")[-1] = 1)
NEGATION(overruns_scratch, call.scratch<float>(7)[n > 6 ? 7 : 0] = 1)
NEGATION(overruns_the_heap, volatile float* block = new float[7]; block[n > 6 ? 7 : 0] = 1;
         delete[] block)
NEGATION(uses_freed_memory, volatile float* block = new float[7]; delete[] block;
         if (n > 6) block[0] = 1)
NEGATION(misnames_a_tensor, call.in<float>("z"))

SHAPEFUZZ_KERNEL(wrong_at_one_size, "Neg(x: f32[n]) -> y") {
  if (call["n"] != 1237) negate(call);
}

SHAPEFUZZ_KERNEL(declared_large, "Neg(x: f32[n]) -> y with large") { negate(call); }

#ifdef __x86_64__
// These are AMD's XOP, which no CPU since 2017 has, and a trap.
NEGATION(needs_other_instructions, asm volatile("vphaddbw %xmm0, %xmm0"))
NEGATION(traps, if (n > 6) __builtin_trap())
#endif

#ifdef _OPENMP
// The fault: two threads leave out the last of an odd number of elements.
SHAPEFUZZ_KERNEL(splits_unevenly, "Neg(x: f32[n]) -> y varying threads=1|2") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int64_t n = call["n"];
#pragma omp parallel num_threads(call.attr<int>("threads"))
  {
    const int64_t share = n / omp_get_num_threads(), first = share * omp_get_thread_num();
    for (int64_t i = first; i < first + share; ++i) y[i] = -x[i];
  }
}
#endif

#ifndef __clang__
NEGATION(wrong_with_gcc, if (n > 6) call.out<float>("y")[0] = 1.25F)
#endif
