#include <shapefuzz/shapefuzz.hpp>

#include "kernels.hpp"

SHAPEFUZZ_KERNEL(cpu_softmax, "Softmax(x: f32[rows, cols], axis=-1) -> y") {
  softmax(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
