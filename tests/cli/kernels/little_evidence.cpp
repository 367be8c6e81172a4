// Targets whose cases say little of whether they are right, and ones that are slow to start.

#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

void negate(shapefuzz::Call& call) {
  for (std::int64_t i = 0; i < call["n"]; ++i) call.out<float>("y")[i] = -call.in<float>("x")[i];
}

}  // namespace

SHAPEFUZZ_KERNEL(takes_only_empty, "Neg(x: f32[n]) -> y") {
  if (call["n"] > 0) call.unsupported("needs another CPU");
}

SHAPEFUZZ_KERNEL(has_only_zeros, "Relu(x: f32[n] in -4..0) -> y") {
  std::fill_n(call.out<float>("y"), call["n"], 0.0F);
}

SHAPEFUZZ_KERNEL(has_an_idle_reference, "Idle(x: f32[n]) -> y") { negate(call); }
SHAPEFUZZ_REFERENCE_KERNEL(Idle) {}

SHAPEFUZZ_REFERENCE(Anything) { call.unspecified("any value is right"); }
SHAPEFUZZ_KERNEL(has_no_answer, "Anything(x: f32[n]) -> y") { negate(call); }
SHAPEFUZZ_KERNEL(is_for_safety, "Anything(x: f32[n]) -> y with safety_only") { negate(call); }

SHAPEFUZZ_KERNEL(declines_long_rows, "Neg(x: f32[n]) -> y") {
  if (call["n"] > 100) call.unsupported("too long");
  negate(call);
}

// Longer than a call may take before it is overdue.
SHAPEFUZZ_KERNEL(compiles_once, "Neg(x: f32[n]) -> y") {
  if (call["n"] > 32) [[maybe_unused]]
    static const unsigned once = sleep(3);
  negate(call);
}
