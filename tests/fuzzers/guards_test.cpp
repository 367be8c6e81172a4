// Stray accesses in code that no sanitizer sees, as none sees this program.

#include <gmock/gmock.h>

#include <shapefuzz/shapefuzz.hpp>

#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

using testing::ContainsRegex;

int64_t rounded_up(int64_t n, int64_t lanes) { return (n + lanes - 1) / lanes * lanes; }

// Loads and stores the last 16 bytes whole.
template <class T, class Operation>
void by_vectors(Call& call, const char* second, Operation operation) {
  const T* a = call.in<T>("a");
  const T* b = call.in<T>(second);
  T* y = call.out<T>("y");
  for (int64_t i = 0; i < rounded_up(call["n"], 16 / sizeof(T)); ++i) y[i] = operation(a[i], b[i]);
}

float relu(float x, float /*same*/) { return x < 0 ? 0 : x; }
float first(float x, float /*same*/) { return x; }

SHAPEFUZZ_KERNEL(tail_of_add, "Add(a: f32[n], b: f32[n]) -> y with overread(16)") {
  by_vectors<float>(call, "b", std::plus());
}
SHAPEFUZZ_KERNEL(tail_of_max, "Max(a: i8[n], b: i8[n]) -> y with overread(16)") {
  by_vectors<std::int8_t>(call, "b", std::ranges::max);
}
SHAPEFUZZ_KERNEL(tail_of_copy, "Reshape(a: f32[n], shape=[n]) -> y with overread(16)") {
  by_vectors<float>(call, "a", first);
}
SHAPEFUZZ_KERNEL(tail_of_add_in_place,
                 "Add(a: f32[n], b: f32[n]) -> y with overread(16), in_place") {
  by_vectors<float>(call, "b", std::plus());
}
SHAPEFUZZ_KERNEL(tail_of_relu_in_place, "Relu(a: f32[n]) -> y with overread(16), in_place") {
  by_vectors<float>(call, "a", relu);
}
SHAPEFUZZ_KERNEL(gaps_of_relu_in_place, "Relu(a: f32[n] strided) -> y with in_place") {
  auto* y = call.out<float>("y");
  for (int64_t i = 0; i <= (call["n"] - 1) * call.stride("a", 0); ++i) y[i] = relu(y[i], 0);
}
SHAPEFUZZ_KERNEL(tail_between_blocks, "Neg(a: f32[n]) -> y") {
  const int64_t n = call["n"];
  auto* from = static_cast<float*>(allocate_guarded(n * sizeof(float), 16));
  auto* to = static_cast<float*>(allocate_guarded(n * sizeof(float), 16));
  std::copy_n(call.in<float>("a"), n, from);
  std::copy_n(from, rounded_up(n, 4), to);
  std::transform(to, to + n, call.out<float>("y"), std::negate());
  free_guarded(from);
  free_guarded(to);
}

TEST(Guards, ShowAWholeVectorStoredPastTheEnd) {
  for (const char* kernel : {"tail_of_add", "tail_of_max", "tail_of_copy", "tail_of_add_in_place",
                             "tail_of_relu_in_place", "tail_between_blocks"})
    EXPECT_THAT(search_here(kernel, 100).failure, ContainsRegex("^memory: wrote .* past"))
        << kernel;
}

TEST(Guards, ShowAStoreBetweenStridedElements) {
  EXPECT_EQ(search_here("gaps_of_relu_in_place", 200).failure,
            "memory: wrote between the elements of a");
}

SHAPEFUZZ_KERNEL(sums_too_much, "ReduceSum(a: f32[n] finite) -> y with overread(16)") {
  const float* a = call.in<float>("a");
  float sum = 0;
  for (int64_t i = 0; i <= call["n"]; ++i) sum += i < call["n"] ? a[i] : 0 * a[i];
  *call.out<float>("y") = sum;
}

TEST(Guards, SpoilAResultThatDependsOnThem) {
  EXPECT_THAT(search_here("sums_too_much", 20).failure, ContainsRegex("^wrong-value: .*nan"));
}

void negate_reading(Call& call, int64_t count) {
  const volatile float* a = call.in<float>("a");
  for (int64_t i = 0; i < count; ++i) {
    const float value = a[i];
    if (i < call["n"]) call.out<float>("y")[i] = -value;
  }
}

SHAPEFUZZ_KERNEL(reads_28_of_16, "Neg(a: f32[n]) -> y with overread(16)") {
  negate_reading(call, rounded_up(call["n"], 8));
}
SHAPEFUZZ_KERNEL(reads_12_of_8, "Neg(a: f32[n]) -> y with overread(8)") {
  negate_reading(call, rounded_up(call["n"], 4));
}
SHAPEFUZZ_KERNEL(reads_12_of_none, "Neg(a: f32[n]) -> y") {
  negate_reading(call, rounded_up(call["n"], 4));
}
SHAPEFUZZ_KERNEL(stores_back_what_was_there, "Neg(a: f32[n]) -> y") {
  negate_reading(call, call["n"]);
  volatile float* y = call.out<float>("y");
  for (int64_t i = call["n"]; i < rounded_up(call["n"], 4); ++i) y[i] = y[i];
}

TEST(Guards, HoldAnAccessToItsLimit) {
  for (const auto& [kernel, place] : {std::pair("reads_28_of_16", "20 bytes past the end of a"),
                                      {"reads_12_of_8", "12 bytes past the end of a"},
                                      {"reads_12_of_none", "4 bytes past the end of a"},
                                      {"stores_back_what_was_there", "4 bytes past the end of y"}})
    EXPECT_THAT(search_here(kernel, 200, Checks::all).failure,
                ContainsRegex(std::string("^memory: [a-z]+ ") + place));
}

std::uintptr_t misalignment_of(const float* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % 16;
}

SHAPEFUZZ_KERNEL(reads_16_of_16, "Neg(a: f32[n]) -> y with overread(16)") {
  negate_reading(call, call["n"] + 4);
}
SHAPEFUZZ_KERNEL(asserts_alignment, "Neg(a: f32[n]) -> y") {
  if (misalignment_of(call.in<float>("a")) != 0) std::abort();
  negate_reading(call, call["n"]);
}
SHAPEFUZZ_KERNEL(rounds_its_pointer_up, "Neg(a: f32[n]) -> y") {
  const float* a = call.in<float>("a");
  while (misalignment_of(a) != 0) ++a;
  std::transform(a, a + call["n"], call.out<float>("y"), std::negate());
}

TEST(Guards, AccuseNoKernelThatKeepsToItsSignature) {
  for (const char* kernel : {"reads_16_of_16", "asserts_alignment", "rounds_its_pointer_up"})
    EXPECT_EQ(search_here(kernel, 200, Checks::all).failure, "") << kernel;
}

}  // namespace
}  // namespace shapefuzz
