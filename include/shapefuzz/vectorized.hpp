// Runs a loop with AVX2 where the CPU has it, in a program that is built for any x86-64. FMA is
// left out, so that a seed gives the same values and bounds on every machine. The engine and the
// simulators share this, and users need not include it.
#pragma once

namespace shapefuzz {

#ifdef __x86_64__

template <class Loop, class... Arguments>
[[gnu::target("avx2,f16c"), gnu::flatten, gnu::noinline]] auto with_avx2(const Loop& loop,
                                                                         Arguments&... arguments) {
  return loop(arguments...);
}

// Calls `loop`, compiled for AVX2 if the CPU has it. Every such CPU also converts f16. Only code
// that is inlined into `loop` benefits.
template <class Loop, class... Arguments>
auto vectorized(const Loop& loop, Arguments&... arguments) {
  return __builtin_cpu_supports("avx2") ? with_avx2(loop, arguments...) : loop(arguments...);
}

#else

template <class Loop, class... Arguments>
auto vectorized(const Loop& loop, Arguments&... arguments) {
  return loop(arguments...);
}

#endif

}  // namespace shapefuzz
