// A second kernel as the reference. Nothing is known of its arithmetic, so the bound on each
// element is measured: by how far that element moves when the twin rounds the other way, or when
// its inputs move by a few ULPs. docs/own-operators.md gives the rule.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"

namespace shapefuzz {

class KernelReference {
 public:
  // Thrown when the twin itself is at fault.
  struct Fault {
    Failure failure;
  };

  KernelReference(const Contract& contract, CallObserver& watch)
      : contract_(contract), call_(contract, watch) {}

  // Measuring takes dozens of runs, so the first answer has only the part of the bound that needs
  // none. A kernel that is outside it must be held against the measured one.
  enum class Bound : std::uint8_t { unmeasured, measured };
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
