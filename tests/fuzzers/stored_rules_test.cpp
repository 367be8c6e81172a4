// A stored rule means the same after types are added, words are reordered or messages reworded.

#include <gmock/gmock.h>

#include "core/formats/finding_json.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {
namespace {

Rule read_clause(const Json& clause) {
  const Json rule = Json::array({Json::array({clause})});
  return rule_from({rule, "a rule"});
}

Case case_of_type(DType dtype) {
  Case c{.op = "Abs"};
  c.set_input(0, Tensor::zeros(dtype, {1}));
  return c;
}

TEST(StoredRules, NameADTypeAndDoNotNumberIt) {
  const Contract contract("Abs(*|u16)");
  const std::vector<Feature> features = features_of(contract);
  const Feature dtype = find_feature(features, "dtype").value();
  const Json stored =
      json_of(Rule{{{dtype.clause(Clause::Test::equal, dtype.of(case_of_type(DType::u16)))}}});
  EXPECT_EQ(stored[0][0]["value"], "u16");
  const Region region(rule_from({stored, "a rule"}), features);
  EXPECT_TRUE(region.contains(case_of_type(DType::u16)));
  EXPECT_FALSE(region.contains(case_of_type(DType::u8)));
}

// In version 1, bool was number 9, which is now u16's.
TEST(StoredRules, KeepVersion1sNumbering) {
  const Contract contract("Tile(*|u16)");
  const Region region(read_clause({{"trait", "dtype"}, {"test", "=="}, {"value", 9}, {"text", ""}}),
                      features_of(contract));
  EXPECT_TRUE(region.contains(case_of_type(DType::boolean)));
  EXPECT_FALSE(region.contains(case_of_type(DType::u16)));
}

TEST(StoredRules, FollowAWordThatHasMoved) {
  const Contract contract("Abs(x: f32[n]) -> y varying isa=avx|scalar|sse");
  const Region region(
      read_clause({{"trait", "isa"}, {"test", "=="}, {"value", 1}, {"text", "isa is sse"}}),
      features_of(contract));
  Case c = case_of_type(DType::f32);
  c.variants.set("isa", Name("sse"));
  EXPECT_TRUE(region.contains(c));
  c.variants.set("isa", Name("scalar"));
  EXPECT_FALSE(region.contains(c));
}

// Users' files hold the keys, so none may go away. Version 1 called each by its wording.
TEST(StoredRules, FindEveryFeatureOfVersion1) {
  const Contract contract(
      "Op(x: f16|f32|i32|i64[n] strided, b?: f32[n] strided, m: bool[n]) -> y with maybe_in_place",
      {.has_own_reference = true});
  const Contract open("Concat(*)");
  const Contract pair("Add(*)");
  std::vector<Feature> features = features_of(contract);
  for (const Contract* other : {&open, &pair})
    std::ranges::move(features_of(*other), std::back_inserter(features));
  for (const char* wording : {"b is given",
                              "x is empty",
                              "x is not dense",
                              "dtype of b",
                              "x holds floats",
                              "m holds true",
                              "m holds false",
                              "x holds 0",
                              "x holds a negative value",
                              "x holds duplicates",
                              "significant bits of x",
                              "x holds NaN",
                              "x holds an infinity",
                              "x holds inf",
                              "x holds -inf",
                              "x holds a fraction",
                              "x holds a number ending in .5",
                              "x holds a subnormal",
                              "x holds a value halfway between two of bf16",
                              "x holds a value halfway between two of f16",
                              "a row of x has a tie for its maximum",
                              "a row of x has -inf first",
                              "a row of m is all false",
                              "a row of x is all negative",
                              "a row of x is all 0",
                              "a row of x is all -inf",
                              "lowest maximum of a row of x",
                              "lowest magnitude of a row of x",
                              "widest span of a row of x",
                              "furthest mean of a row of x",
                              "x holds a value out of range",
                              "x holds a value above its range",
                              "x holds a value below its range",
                              "x holds the highest value allowed",
                              "x holds the lowest value allowed",
                              "x holds one past the highest value allowed",
                              "a and b differ in shape",
                              "x and b differ in strides",
                              "x holds a value from -2.5 to 1e+30",
                              "the axis is not the first",
                              "the axis is not the last",
                              "it runs in place",
                              "the shapes are invalid"}) {
    const Rule rule = read_clause({{"trait", wording}, {"test", "=="}, {"value", 1}, {"text", ""}});
    EXPECT_TRUE(find_feature(features, rule.alternatives[0][0].feature)) << wording;
  }
}

}  // namespace
}  // namespace shapefuzz
