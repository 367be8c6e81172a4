// The kernels of the released nightly state. A model wrote them.
//
// -DFIRST_NIGHT plants a fault that the second night finds fixed. -DREFUSE refuses every case, so
// that `minimize` shows whichever one it is given.

#include <cstdint>
#include <shapefuzz/shapefuzz.hpp>

namespace {

void negate(shapefuzz::Call& call, bool is_faulty) {
#ifdef REFUSE
  call.reject("every case is refused");
#endif
  for (int64_t i = 0, n = call.elements("x"); i < n; ++i)
    call.out<float>("y")[i] = is_faulty ? 7 : -call.in<float>("x")[i];
}

#ifdef FIRST_NIGHT
constexpr bool is_first_night = true;
#else
constexpr bool is_first_night = false;
#endif

}  // namespace

SHAPEFUZZ_KERNEL(still_wrong, "Neg(x: f32[rows, cols] finite) -> y") {
  negate(call, call["cols"] % 4 == 3);
}

SHAPEFUZZ_KERNEL(since_fixed, "Neg(x: f32[n] finite) -> y") {
  negate(call, is_first_night && call["n"] > 8);
}
