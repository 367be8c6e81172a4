// Uses a second kernel as the reference. Its arithmetic is unknown, so each element's bound is
// measured, from how far the element moves when the reference runs in another rounding mode or its
// inputs move by a few ULPs. docs/own-operators.md gives the formula.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"

namespace shapefuzz {

class KernelReference {
 public:
  // Thrown when the reference kernel itself fails.
  struct Fault {
    Failure failure;
  };

  KernelReference(const Contract& contract, CallObserver& observer)
      : contract_(contract), call_(contract, observer) {}

  // Measuring takes dozens of runs. The `unmeasured` bound skips them and is tighter, so an output
  // within it is right, but an output outside it must be checked against the `measured` bound.
  enum class Bound : std::uint8_t { unmeasured, measured };
  // Runs the reference kernel on the case, and returns its outputs with their bounds.
  Expected answer(CallFunction kernel, const Case& c, OutputTypes types, Bound bound);

 private:
  struct Run {
    Validity validity;
    Buffer<Tensor> outputs;
  };
  // For each output, how far each element has moved from the first run's.
  using Spread = std::vector<Buffer<double>>;

  Run run(CallFunction kernel, const Case& c, OutputTypes types, int rounding);
  Spread measure(CallFunction kernel, const Case& c, OutputTypes types,
                 const Buffer<Tensor>& outputs);

  const Contract& contract_;
  GuardedCall call_;
};

}  // namespace shapefuzz
