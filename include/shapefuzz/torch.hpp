// Tests code that takes PyTorch's tensors. There are two ways.
//
// A kernel in a file that includes this header is built with PyTorch's headers and libraries, and
// can ask for its tensors as PyTorch's:
//
//   SHAPEFUZZ_KERNEL(my_neg, "Neg(x: f32[n]) -> y") {
//     shapefuzz::tensor(call, "y").copy_(neg(shapefuzz::tensor(call, "x")));
//   }
//
// Or a custom operator for the CPU is called in the shared library that registers it:
//
//   SHAPEFUZZ_TORCH_OPERATOR(my_softmax, "Softmax(x: f32[rows, cols], axis=-1) -> y",
//                            "build/libmy_ops.so", "my_ops::softmax")
//
// The library's path is taken from the working folder, and an overload is named after a dot. The
// operator's schema is then filled from the signature:
//
//   Tensor      the next input, in the signature's order
//   Tensor[]    all further inputs, but for those that later tensors need
//   Tensor(a!)  the next output. It is an input as well if it is called `self` or as an input is,
//               or if the other tensors are too few; then it is a copy, but for `with in_place`
//   the rest    the attribute, parameter, symbol or variant of that name, or else its default.
//               `dim`, `dims`, `keepdim` and `eps` also take `axis`, `axes`, `keepdims`, `epsilon`
//
// The outputs are the new tensors that it returns, and then its mutable arguments. It runs on one
// thread, unless the signature ends with, say, `varying threads=1|4 per_process`.
#pragma once

#include <shapefuzz/shapefuzz.hpp>

// A file that has only SHAPEFUZZ_TORCH_OPERATOR is built without PyTorch.
#if __has_include(<torch/csrc/stable/tensor.h>)
#include <shapefuzz/torch_tensors.hpp>
#endif

#define SHAPEFUZZ_TORCH_OPERATOR(name, ...) SHAPEFUZZ_TORCH_OPERATOR_EXPANDED(name, __VA_ARGS__)
#define SHAPEFUZZ_TORCH_OPERATOR_EXPANDED(name, signature, library, registered_name)         \
  [[maybe_unused]] static const bool shapefuzz_target_##name = ::shapefuzz::register_target( \
      {#name, signature, __FILE__, __LINE__, nullptr, {"torch", library, registered_name}});
