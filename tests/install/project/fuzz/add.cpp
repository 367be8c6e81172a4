#include <add.hpp>
#include <shapefuzz/shapefuzz.hpp>

#if !defined(FROM_THE_FUZZER) || !defined(ADD_PUBLIC) || defined(ADD_PRIVATE)
#error "wrong definitions"
#endif

SHAPEFUZZ_KERNEL(sums, "Add(a: f32[n], b: f32[n]) -> y") {
  add(call.in<float>("a"), call.in<float>("b"), call.out<float>("y"), call["n"]);
}
