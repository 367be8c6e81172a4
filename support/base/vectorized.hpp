// Runs a loop with AVX2 where the CPU has it, in a program that is built for any x86-64. FMA is
// left out, so that a seed gives the same values and bounds on every machine.
#pragma once

namespace shapefuzz {

#ifdef __x86_64__

template <class Loop>
[[gnu::target("avx2"), gnu::flatten, gnu::noinline]] auto with_avx2(const Loop& loop) {
  return loop();
}

// Calls `loop`, compiled for AVX2 if the CPU has it. Only code that is inlined into `loop`
// benefits.
template <class Loop>
auto vectorized(const Loop& loop) {
  return __builtin_cpu_supports("avx2") ? with_avx2(loop) : loop();
}

#else

template <class Loop>
auto vectorized(const Loop& loop) {
  return loop();
}

#endif

}  // namespace shapefuzz
