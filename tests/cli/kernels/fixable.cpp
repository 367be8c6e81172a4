// Faults that go away when fixed.hpp, which the tests write, says so.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

#if __has_include("fixed.hpp")
#include "fixed.hpp"
#else
constexpr bool is_fixed = false;
#endif

using std::int64_t;

// A reproducer has its own, and calls nothing that only this one does.
void never_defined();
int main() { never_defined(); }

SHAPEFUZZ_KERNEL(overrun, "Gather(x: i64[n], ids: i32[k], axis=0) -> y where n > 0") {
  for (int64_t i = 0; i < call["k"]; ++i) {
    const int64_t id = call.in<std::int32_t>("ids")[i];
    call.out<int64_t>("y")[i] = call.in<int64_t>("x")[id < 0 && is_fixed ? id + call["n"] : id];
  }
}

SHAPEFUZZ_KERNEL(long_strided_rows,
                 "ReduceSum(x: f16[rows, cols] strided, axes=[1], keepdims=0) -> y") {
  const auto* x = call.in<_Float16>("x");
  const int64_t step =
      call["cols"] > 200 && !is_fixed ? 1 : call.stride("x", call.attr_list("axes")[0]);
  for (int64_t row = 0; row < call["rows"]; ++row) {
    float sum = 0;
    for (int64_t col = 0, cols = call["cols"]; col < cols; ++col)
      sum += static_cast<float>(x[row * call.stride("x", 0) + col * step]);
    call.out<_Float16>("y")[row] = static_cast<_Float16>(sum);
  }
}

SHAPEFUZZ_KERNEL(stale,
                 "Add(a: f32[m], b: f32[n]) -> y where m > 1, n > 1 with validates, in_place") {
  static bool has_refused = false;
  const bool is_stale = std::exchange(has_refused, call["m"] != call["n"]) && !is_fixed;
  if (has_refused) call.reject("the lengths differ");
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] += call.in<float>("b")[i] + (is_stale ? 1.0F : 0.0F);
}

SHAPEFUZZ_REFERENCE(Scale) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out("y")[i] = call.in("x")[i] * call.attr<float>("by");
}
SHAPEFUZZ_KERNEL(inferred, "Scale(x: f32[n], by=0.1) -> y") {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = call.in<float>("x")[i] * call.attr<float>("by");
}
SHAPEFUZZ_SHAPE_INFERENCE(inferred) {
  call.set_shape("y", std::vector{std::max<int64_t>(call["n"], is_fixed ? 0 : 1)});
}

namespace {

[[gnu::no_sanitize_address, gnu::noinline]] void negate_unseen(const volatile float* x, float* y,
                                                               int64_t reads, int64_t writes) {
  for (int64_t i = 0; i < reads; ++i) {
    const float value = x[i];
    if (i < writes) y[i] = -value;
  }
}

[[gnu::no_sanitize_address, gnu::noinline]] void copy_unseen(const volatile float* x, float* y,
                                                             int64_t count) {
  for (int64_t i = 0; i < count; ++i) y[i] = x[i];
}

int64_t in_whole_vectors(int64_t n, int64_t lanes) {
  return is_fixed ? n : (n + lanes - 1) / lanes * lanes;
}

}  // namespace

SHAPEFUZZ_KERNEL(unseen_overread, "Neg(x: f32[n]) -> y with overread(16)") {
  negate_unseen(call.in<float>("x"), call.out<float>("y"), in_whole_vectors(call["n"], 8),
                call["n"]);
}

SHAPEFUZZ_KERNEL(unseen_tail, "Reshape(x: f32[n], shape=[n]) -> y with overread(16)") {
  copy_unseen(call.in<float>("x"), call.out<float>("y"), in_whole_vectors(call["n"], 4));
}
