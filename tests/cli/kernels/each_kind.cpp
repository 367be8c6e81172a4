// A kernel for each kind of finding, named after it, and right ones that could be mistaken for
// them.

#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <thread>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;
using std::int64_t;

void add(Call& call, int64_t count) {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  auto* y = call.out<float>("y");
  for (int64_t i = 0; i < count; ++i) y[i] = a[i] + b[i];
}

void add(Call& call) { add(call, call["n"]); }

[[gnu::no_sanitize("address")]] void write_unchecked(float* address) { *address = 1; }

int descend(int depth) {
  volatile char frame[4096] = {};
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 4096];
}

}  // namespace

#define ADD "Add(a: f32[n], b: f32[n]) -> y"

SHAPEFUZZ_KERNEL(memory, ADD) { add(call, (call["n"] + 3) / 4 * 4); }

SHAPEFUZZ_KERNEL(memory_without_instrumentation, ADD) {
  add(call);
  if (call["n"] % 4 == 1) write_unchecked(call.out<float>("y") + call["n"]);
}

SHAPEFUZZ_KERNEL(memory_of_its_own, ADD) {
  std::vector<float> scratch(8);
  std::copy_n(call.in<float>("a"), std::min<int64_t>(call["n"], 9), scratch.begin());
  add(call);
}

SHAPEFUZZ_KERNEL(undefined, ADD) {
  add(call, static_cast<int>(call["n"]) * 1'000'000'000 / 1'000'000'000);
}

SHAPEFUZZ_KERNEL(crash_by_exception, ADD) {
  if (call["n"] > 5) throw std::runtime_error("too long");
  add(call);
}

SHAPEFUZZ_KERNEL(crash_by_exit, ADD) {
  if (call["n"] > 5) std::exit(0);
  add(call);
}

SHAPEFUZZ_KERNEL(crash_by_recursion, ADD) {
  add(call, call["n"] + (call["n"] > 5 ? descend(1'000'000) : 0));
}

SHAPEFUZZ_KERNEL(leak, ADD) {
  auto* scratch = new float[call["n"] + 1];
  add(call);
  asm volatile("" : : "r"(scratch) : "memory");
  if (call["n"] <= 5) delete[] scratch;
}

SHAPEFUZZ_KERNEL(wrong_value, ADD) {
  add(call);
  if (call["n"] > 5) call.out<float>("y")[5] = call.in<float>("a")[5];
}

SHAPEFUZZ_KERNEL(wrong_value_at_halves, "Round(x: f64[n]) -> y") {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<double>("y")[i] = std::round(call.in<double>("x")[i]);
}

SHAPEFUZZ_KERNEL(wrong_shape, ADD) { add(call); }
SHAPEFUZZ_SHAPE_INFERENCE(wrong_shape) {
  call.set_shape("y", std::vector{std::max<int64_t>(call["n"], 1)});
}

SHAPEFUZZ_KERNEL(unwritten, ADD) { add(call, call["n"] / 2 * 2); }

SHAPEFUZZ_KERNEL(unwritten_before_adding, "ReduceSum(x: f32[n], keepdims=0) -> y") {
  for (int64_t i = 0; i < call["n"]; ++i) *call.out<float>("y") += call.in<float>("x")[i];
}

SHAPEFUZZ_KERNEL(input_changed, ADD) {
  add(call);
  std::copy_n(call.out<float>("y"), call["n"], call.in<float>("a"));
}

SHAPEFUZZ_KERNEL(nondeterministic, ADD) {
  static float calls = 0;
  add(call);
  if (call["n"] > 0) *call.out<float>("y") = ++calls;
}

SHAPEFUZZ_KERNEL(precision, "Softmax(x: f32[n] finite) -> y") {
  const float* x = call.in<float>("x");
  float sum = 0;
  for (int64_t i = 0; i < call["n"]; ++i) sum += std::exp(x[i]);
  for (int64_t i = 0; i < call["n"]; ++i) call.out<float>("y")[i] = std::exp(x[i]) / sum;
}

SHAPEFUZZ_KERNEL(special_value, ADD) {
  add(call);
  auto* y = call.out<float>("y");
  std::replace_if(y, y + call["n"], [](float value) { return std::isnan(value); }, 0.0F);
}

SHAPEFUZZ_KERNEL(rejected_valid, ADD) {
  if (call["n"] == 0) call.reject("there is nothing to add");
  add(call);
}

SHAPEFUZZ_KERNEL(accepted_invalid,
                 "Gather(x: f32[n], ids: i64[k]) -> y where n > 0 with validates") {
  const int64_t n = call["n"];
  for (int64_t i = 0; i < call["k"]; ++i)
    call.out<float>("y")[i] = call.in<float>("x")[(call.in<int64_t>("ids")[i] % n + n) % n];
}

SHAPEFUZZ_KERNEL(accepted_invalid_by_inference,
                 "Add(a: f32[m], b: f32[n]) -> y where m > 1, n > 1") {
  add(call);
}
SHAPEFUZZ_SHAPE_INFERENCE(accepted_invalid_by_inference) { call.set_shape("y", call.shape("a")); }

SHAPEFUZZ_KERNEL(right_with_a_cache, ADD) {
  static std::map<int64_t, std::vector<float>> scratch;
  static std::vector<std::vector<int>> log;
  scratch[call["n"]].resize(4);
  log.emplace_back(1);
  add(call);
}

SHAPEFUZZ_KERNEL(right_with_narrow_parameters,
                 "Slice(x: f32[n], starts: i32[1] in 0..=n, ends: i32[1] in n..=n) -> y") {
  const int64_t start = call.attr_list("starts")[0];
  std::copy_n(call.in<float>("x") + start, call.attr_list("ends")[0] - start, call.out<float>("y"));
}

SHAPEFUZZ_KERNEL(right_in_place, ADD " with in_place(b)") {
  for (int64_t i = 0; i < call["n"]; ++i) call.out<float>("y")[i] += call.in<float>("a")[i];
}

SHAPEFUZZ_KERNEL(right_with_overread, ADD " with overread(12)") {
  volatile float beyond = call["n"] > 0 ? call.in<float>("a")[call["n"] + 2] : 0;
  static_cast<void>(beyond);
  add(call);
}

SHAPEFUZZ_KERNEL(right_but_unruly, ADD) {
  std::thread([&] { add(call); }).join();
  std::printf("%2000d\n", 0);
  std::fesetround(FE_UPWARD);
  if (call["n"] == 77 && fork() == 0) return;
}

SHAPEFUZZ_KERNEL(declines_everything, ADD) { call.unsupported("not today"); }

SHAPEFUZZ_KERNEL(misspells_a_symbol, "Softmax(x: f32[cols]) -> y") {
  static_cast<void>(call["col"]);
}

SHAPEFUZZ_KERNEL(mistakes_a_type, ADD) { call.in<double>("a"); }
