// Wraps the mbarrier instructions that sm_80 has.
#pragma once

inline __device__ unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

struct Mbarrier {
  unsigned long long word;

  __device__ unsigned address() const { return shared_address(&word); }
  __device__ void init(unsigned count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(count) : "memory");
  }
  __device__ void arrive() {
    asm volatile("{ .reg .b64 token; mbarrier.arrive.shared.b64 token, [%0]; }" ::"r"(address())
                 : "memory");
  }
  __device__ bool test(unsigned parity) {
    unsigned is_done = 0;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(is_done)
        : "r"(address()), "r"(parity)
        : "memory");
    return is_done != 0;
  }
  __device__ void wait(unsigned parity) {
    while (!test(parity)) {
    }
  }
};
