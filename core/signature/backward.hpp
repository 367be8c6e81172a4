// Turns the parts of `Op(x) -> y backward(dy) -> dx` into the signature of one call, whose inputs
// are x, y and dy, and whose output is dx.
#pragma once

#include "core/signature/signature.hpp"

namespace shapefuzz {

// What follows `backward`, as it is written. A `_` is a spec with no name.
struct WrittenBackward {
  struct Gradient {
    TensorSpec spec;
    // The `acc` of `dx over acc`, or nothing.
    Name over;
  };

  std::size_t offset = 0;
  std::vector<TensorSpec> arguments;
  std::vector<Gradient> gradients;
  // How many of the signature's aliases are the forward pass's. Later ones come from `with`.
  std::size_t forward_aliases = 0;
};

// Returns what `with autograd` stands for if no `backward` is written: a gradient named `grad_x`
// for every output and float input x. Throws SignatureError.
WrittenBackward every_gradient(const Signature& forward);

// Returns the signature of the backward pass. Throws SignatureError.
Signature backward_signature(Signature forward, WrittenBackward written);

}  // namespace shapefuzz
