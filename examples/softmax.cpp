#include <shapefuzz/shapefuzz.hpp>
#include "softmax_rows.hpp"

SHAPEFUZZ_KERNEL(my_softmax, "Softmax(x: f32[rows, cols], axis=-1) -> y") {
  softmax_rows(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
