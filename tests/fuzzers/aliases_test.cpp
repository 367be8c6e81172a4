// Outputs that lie over inputs.

#include <gmock/gmock.h>

#include <shapefuzz/shapefuzz.hpp>

#include "tests/fuzzers/searching.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

// The second output accumulates, and the third is only partly written.
SHAPEFUZZ_REFERENCE(AddAndStore) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const auto sum = call.out("sum");
  for (int64_t i = 0; i < x.size(); ++i) {
    sum[i] += x[i];
    y[i] = 2 * sum[i];
  }
  if (x.size() > 0) call.out_integers("counts2")[0] = 7;
}

constexpr const char* add_and_store =
    "AddAndStore(x: f32[n], residual: f32[n] strided, counts: u16[n]) -> y, sum over residual, counts2 over counts";

void add(Call& call, bool keeps_residual) {
  const int64_t stride = call.stride("sum", 0);
  for (int64_t i = 0; i < call["n"]; ++i) {
    float& sum = call.out<float>("sum")[i * stride];
    const float added = sum + call.in<float>("x")[i];
    if (keeps_residual) sum = added;
    call.out<float>("y")[i] = 2 * added;
  }
  if (call["n"] > 0) call.out<std::uint16_t>("counts2")[0] = 7;
}

SHAPEFUZZ_KERNEL(accumulates, add_and_store) { add(call, true); }
SHAPEFUZZ_KERNEL(forgets_the_residual, add_and_store) { add(call, false); }
SHAPEFUZZ_KERNEL(clears_too_much, add_and_store) {
  add(call, true);
  if (call["n"] > 5) call.out<std::uint16_t>("counts2")[5] = 0;
}
SHAPEFUZZ_KERNEL(changes_another_input, add_and_store) {
  add(call, true);
  if (call["n"] > 0) call.in<float>("x")[0] = 12345;
}

TEST(Aliases, AnyOutputStartsWithTheValuesOfItsInput) {
  const Searched searched = search_here("accumulates", 500, Checks::all);
  EXPECT_EQ(searched.failure, "") << searched.failing_case;
  EXPECT_GT(searched.decided, 2 * searched.undecided);
}

TEST(Aliases, EachOutputIsChecked) {
  EXPECT_THAT(search_here("forgets_the_residual", 500).failure, HasSubstr("sum["));
  EXPECT_THAT(search_here("clears_too_much", 500).failure, HasSubstr("counts2[5] is 0"));
  EXPECT_THAT(search_here("changes_another_input", 500).failure, HasSubstr("input-changed"));
}

TEST(Aliases, MistakesAreRefused) {
  for (const auto& [signature, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"Op(x: f32[n]) -> y over z", "there is no input 'z'"},
           {"Op(x: f32[n]) -> y over x, z over x", "another output lies over 'x' already"},
           {"Op(x: f32[n]) -> y over x with in_place", "is in place already"},
           {"Op(x: f32[n], b?: f32[n]) -> y over b", "'b' is optional"}}) {
    EXPECT_THAT([&] { Contract(signature, {.has_own_reference = true}); },
                testing::ThrowsMessage<SignatureError>(HasSubstr(complaint)));
  }
}

}  // namespace
}  // namespace shapefuzz
