// One kernel in a right and a faulty form, with what is known of the fault.
//
//   // The fault: the maximum leaves out the columns after the last whole vector.
//   FAULT_PAIR(softmax_tail, vector_tail, structural, "x[1, 9]",
//              "Softmax(x: f32[rows, cols]) -> y") {
//     softmax<is_faulty>(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
//   }
//
// declares the targets softmax_tail_right and softmax_tail_faulty, in a .cpp or a .cu file.
//
//   cause     a word for the class of the fault; pairs are counted by it
//   nature    `numerical` if the fault is in the arithmetic on floats, and otherwise `structural`
//   smallest  the shapes of the smallest failing input, worked out from the kernel's text: every
//             tensor that is given, but no parameter such as `axes`. Smaller means fewer elements,
//             and then a smaller sum of ranks and dims.
#pragma once

#include <shapefuzz/shapefuzz.hpp>

// The runner cannot load an instrumented module, so it reads the facts from the module's bytes.
#define FAULT_PAIR(name, cause, nature, smallest, signature)             \
  [[gnu::used]] static const char facts_of_##name[] =                    \
      "fault pair|" #name "|" #cause "|" #nature "|" smallest;           \
  template <bool is_faulty>                                              \
  static void run_##name(::shapefuzz::Call& call);                       \
  SHAPEFUZZ_KERNEL(name##_right, signature) { run_##name<false>(call); } \
  SHAPEFUZZ_KERNEL(name##_faulty, signature) { run_##name<true>(call); } \
  template <bool is_faulty>                                              \
  static void run_##name(::shapefuzz::Call& call)

// Adds shape inference to both forms. The body sees `call` and `is_faulty` too.
#define FAULT_PAIR_SHAPE_INFERENCE(name)                                 \
  template <bool is_faulty>                                              \
  static void infer_##name(::shapefuzz::Call& call);                     \
  SHAPEFUZZ_SHAPE_INFERENCE(name##_right) { infer_##name<false>(call); } \
  SHAPEFUZZ_SHAPE_INFERENCE(name##_faulty) { infer_##name<true>(call); } \
  template <bool is_faulty>                                              \
  static void infer_##name(::shapefuzz::Call& call)
