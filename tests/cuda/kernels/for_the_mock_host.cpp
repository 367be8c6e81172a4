// Tests in a .cpp file, which drive the mock of the CUDA runtime by themselves and check no errors.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

void launch_copy(const char* from, char* to, int bytes, int blocks);

#define COPY(name) SHAPEFUZZ_KERNEL(name, "Reshape(x: u8[n], shape=[-1]) -> y where n > 0")

COPY(host_right) { launch_copy(call.in<char>("x"), call.out<char>("y"), call["n"], 1); }

COPY(host_empty_grid) {
  std::memcpy(call.out<char>("y"), call.in<char>("x"), call["n"]);
  launch_copy(call.in<char>("x"), call.out<char>("y"), call["n"], 0);
}

COPY(host_faults) {
  std::memcpy(call.out<char>("y"), call.in<char>("x"), call["n"]);
  launch_copy(call.in<char>("x"), nullptr, call["n"], 1);
}
