// Kernels that the mock of the CUDA runtime can run: one that is right, and one for each fault.

#include <shapefuzz/shapefuzz.hpp>

__global__ void copy_bytes(const char* from, char* to, int bytes) {
  for (int at = threadIdx.x; at < bytes; at += blockDim.x) to[at] = from[at];
}

#define COPY(name) SHAPEFUZZ_KERNEL(name, "Reshape(x: u8[n], shape=[-1]) -> y where n > 0")

COPY(right) { copy_bytes<<<1, 32>>>(call.in<char>("x"), call.out<char>("y"), call["n"]); }

COPY(writes_past_the_end) {
  const int bytes = (call["n"] + 3) / 4 * 4;
  copy_bytes<<<1, 32>>>(call.in<char>("x") - 1, call.out<char>("y"), bytes);
}

COPY(faults) {
  copy_bytes<<<1, 32>>>(call.in<char>("x"), call["n"] == 2 ? nullptr : call.out<char>("y"),
                        call["n"]);
}

COPY(swallows_an_error) {
  copy_bytes<<<call["n"] / 2, 32>>>(call.in<char>("x"), call.out<char>("y"), call["n"]);
  cudaGetLastError();
}

void launch_copy(const char* from, char* to, int bytes, int blocks) {
  copy_bytes<<<blocks, 32>>>(from, to, bytes);
}
