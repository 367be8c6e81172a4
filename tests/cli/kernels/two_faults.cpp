// Kernels with one fault, which gain another or get worse when SECOND is defined.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#ifdef SECOND
constexpr bool has_second = true;
#else
constexpr bool has_second = false;
#endif

using std::int64_t;

namespace {

constexpr const char* row_sums = "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y";

// Each row's first `count` elements are added up, and multiplied by `scale`.
void sum_rows(shapefuzz::Call& call, int64_t count, float scale = 1) {
  for (int64_t row = 0, cols = call["cols"]; row < call["rows"]; ++row) {
    float sum = 0;
    for (int64_t col = 0; col < count; ++col) sum += call.in<float>("x")[row * cols + col];
    call.out<float>("y")[row] = sum * scale;
  }
}

template <class Function>
void map(shapefuzz::Call& call, Function function) {
  std::transform(call.in<float>("x"), call.in<float>("x") + call["n"], call.out<float>("y"),
                 function);
}

}  // namespace

SHAPEFUZZ_KERNEL(other_shapes, row_sums) {
  const int64_t cols = call["cols"];
  const bool drops_more = has_second && cols >= 64 && cols % 16 == 0;
  sum_rows(call, drops_more ? cols - 8 : cols > 16 ? cols / 4 * 4 : cols);
}

SHAPEFUZZ_KERNEL(same_line, row_sums) {
  const bool overruns = call["cols"] == 21 || (has_second && call["rows"] == 6);
  sum_rows(call, call["cols"] + (overruns ? 1 : 0));
}

SHAPEFUZZ_KERNEL(same_refusal, row_sums) {
  if (has_second ? call["cols"] > 40 : call["cols"] == 0) call.reject("bad width");
  sum_rows(call, call["cols"]);
}

SHAPEFUZZ_KERNEL(larger_error, row_sums) {
  sum_rows(call, call["cols"], call["rows"] <= 3 ? 1 : has_second ? 0.5F : 0.9F);
}

SHAPEFUZZ_KERNEL(grave_among_slight, "Exp(x: f32[n]) -> y") {
  map(call, [](float x) { return has_second && x > 30 && x < 70 ? 0 : std::exp2(x * 1.4426950F); });
}

SHAPEFUZZ_KERNEL(other_special, "Abs(x: f32[n]) -> y") {
  map(call,
      [](float x) { return std::isnan(x) || (has_second && std::isinf(x)) ? 0 : std::fabs(x); });
}

SHAPEFUZZ_KERNEL(larger_overrun, "Neg(x: f32[n]) -> y") {
  map(call, [](float x) { return -x; });
  if (call["n"] > 16) std::memset(call.out<float>("y") + call["n"], 0, has_second ? 256 : 4);
}

// The first fault follows no rule, so only cases that passed can show the second.
// Neither fault has a rule, and each is behind a switch of its own.
SHAPEFUZZ_KERNEL(other_switch, "Neg(x: f32[n]) -> y where n > 0 varying a=0|1, b=0|1") {
  const bool is_on = call.attr("a") == 1 || (has_second && call.attr("b") == 1);
  const bool is_wrong = is_on && call["n"] * 2654435761 / 65536 % 16 == 0;
  map(call, [&](float x) { return is_wrong ? 1 - x : -x; });
}

SHAPEFUZZ_KERNEL(no_rule, "Neg(x: f32[n]) -> y") {
  const bool is_wrong = call["n"] * 2654435761 / 65536 % 3 == 0 || (has_second && call["n"] > 100);
  map(call, [&](float x) { return is_wrong ? 1 - x : -x; });
}
