// Derives the expected gradients of a backward pass from a run of its forward pass. docs/oracles.md
// says what their bounds allow.
#pragma once

#include "oracles/framework/formula.hpp"
#include "oracles/gradients/backward_pass.hpp"
#include "oracles/numbers/tape.hpp"

namespace shapefuzz {

// Returns the arithmetic in which to record a forward pass. A backward kernel rearranges the chain
// rule, and so rounds in other places than the tape does.
Arithmetic for_gradients(Arithmetic usual);

// One recording of a forward pass. The arguments must outlive it.
class Differentiation {
 public:
  Differentiation(const BackwardPass& pass, const Case& c)
      : pass_(pass), case_(c), variables_(pass.forward_count()) {}

  // Traces the numbers of a forward input, if the kernel writes their gradients.
  void trace(std::size_t position, std::span<Real> numbers);

  // Returns the expected gradients, given the forward outputs that came from those numbers.
  Expected gradients(std::span<const Values<Real>> forward_outputs, OutputTypes out);

 private:
  Values<Real> gradient_at(std::size_t output, const TensorType& type) const;

  const BackwardPass& pass_;
  const Case& case_;
  Tape tape_;
  std::vector<Buffer<Real>> variables_;
};

// Returns the answer for a case whose tape would not fit in memory. Such a case is not run.
inline Validity too_large_to_differentiate() {
  return out_of_contract("it is too large to derive its gradients");
}

// Returns the expected gradients for a built-in operator, and its forward outputs as `saved`.
Expected differentiate(const BackwardPass& pass, const Case& c, OutputTypes out);

}  // namespace shapefuzz
