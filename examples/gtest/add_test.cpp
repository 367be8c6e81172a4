// A kernel in a GoogleTest suite. Run it from the repository's root, which has corpus/.

#include <shapefuzz/gtest.hpp>

SHAPEFUZZ_KERNEL(my_add, "Add(a: f32[n], b: f32[n]) -> y") {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = call.in<float>("a")[i] + call.in<float>("b")[i];
}

SHAPEFUZZ_PROPERTY(my_add)          // a RapidCheck property; RC_PARAMS applies
SHAPEFUZZ_REPLAY(my_add, "corpus")  // every saved case in the folder
