// The generators as RapidCheck properties, and kernels in a GoogleTest suite.

#include <gmock/gmock.h>

#include <shapefuzz/gtest.hpp>

#include "core/formats/case_file.hpp"
#include "fuzzers/drivers/gtest/cases.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "oracles/contract/admission.hpp"

#include <rapidcheck/gtest.h>

namespace shapefuzz {
namespace {

using testing::HasSubstr;

void add(Call& call, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    call.out<float>("y")[i] = call.in<float>("a")[i] + call.in<float>("b")[i];
}

SHAPEFUZZ_KERNEL(right_add, "Add(a: f32[n], b: f32[n]) -> y") { add(call, call["n"]); }
SHAPEFUZZ_KERNEL(short_add, "Add(a: f32[n], b: f32[n]) -> y") {
  add(call, std::min<int64_t>(call["n"], 5));
}
SHAPEFUZZ_KERNEL(crashing_add, "Add(a: f32[n], b: f32[n]) -> y") { add(call, call["n"] + 10'000); }

SHAPEFUZZ_PROPERTY(right_add)
SHAPEFUZZ_REPLAY(right_add, SHAPEFUZZ_SOURCE_DIR "/corpus")

TEST(InASuite, AFailingPropertyGivesItsSmallestCase) {
  const std::string wrong = check_property("short_add");
  ASSERT_THAT(wrong, testing::StartsWith("unwritten: y[5] was never written"));
  EXPECT_EQ(parse_case(wrong.substr(wrong.find('{')), "case").input(0),
            Tensor::zeros(DType::f32, {6}));
}

TEST(InASuite, ACrashStillPrintsTheCase) {
  EXPECT_DEATH(check_property("crashing_add"), "crashing_add ended the process.*\"op\": \"Add\"");
}

TEST(InASuite, SavedCasesFailOnAFaultyKernelAndWhenThereAreNone) {
  EXPECT_THAT(check_saved_cases("short_add", SHAPEFUZZ_SOURCE_DIR "/corpus"),
              HasSubstr("add-special-values.json: unwritten"));
  EXPECT_THAT(check_saved_cases("right_add", ScratchFolder().path()), HasSubstr("has no case"));
}

const Contract& constrained() {
  static const Contract contract(
      "Gather(x: f16|f32[n, 2 * d + 1] strided finite, ids: i64[k] in 0..n, axis=0) -> y where n > 0, d % 4 == 0, k <= n, n != 3");
  return contract;
}

void assert_keeps_conditions(const Case& c) {
  const int64_t n = c.input(0).dim(0);
  RC_ASSERT(n > 0 && n != 3 && c.input(0).dim(1) % 8 == 1 && c.input(1).size() <= n);
  RC_ASSERT(c.input(0).is_finite() && c.input(0).is_free_of_overlap());
  for (const int64_t id : c.integers(1)) RC_ASSERT(id >= 0 && id < n);
}

RC_GTEST_PROP(Cases, MeetTheSignaturesConditions, ()) {
  assert_keeps_conditions(*cases_of(constrained()));
}

RC_GTEST_PROP(Cases, ComeFromAnyBytes, (const std::vector<std::uint8_t>& bytes)) {
  RecordedSource source(decode(bytes));
  Choices choose(source);
  const std::optional<Case> c = generate(constrained(), choose);
  RC_PRE(c.has_value());
  assert_keeps_conditions(*c);
}

RC_GTEST_PROP(Cases, MeanTheSameAfterBeingSaved, ()) {
  const Case c = *cases_of(constrained());
  Case read = parse_case(case_text(c), "case");
  read.symbols = {};
  RC_ASSERT(!find_violation_in_saved(constrained(), read));
  RC_ASSERT(read == c);
}

RC_GTEST_PROP(Shrinking, KeepsTheConditionsAndReachesTheMinimum, ()) {
  const auto fails = [](const Case& c) { return c.input(0).dim(0) >= 3 && c.input(0).dim(1) > 1; };
  const Case failing = *rc::gen::resize(40, rc::gen::suchThat(cases_of(constrained()), fails));
  const Case smallest =
      shrink(constrained(), failing, {},
             {[&](const Case& c) { return assert_keeps_conditions(c), fails(c); }});
  RC_ASSERT(smallest.input(0) == Tensor::zeros(DType::f32, {4, 9}));
  RC_ASSERT(smallest.input(1).size() == 0);
}

}  // namespace
}  // namespace shapefuzz
