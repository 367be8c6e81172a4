// Cases worked out from the specification, where it needs reading with care.

#include <gtest/gtest.h>

#include "core/formats/case_file.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/framework/stated_outputs.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

struct Ruled {
  const char* name;
  const char* op;
  const char* attrs;
  // Each as "f32 [2] [1, 2]": type, shape and values.
  std::vector<std::string> inputs;
  // Answers that must pass and that must not; the outputs of one are joined by '&'.
  std::vector<std::string> right;
  std::vector<std::string> wrong;
  CaseClass case_class = CaseClass::defined;
};

std::string tensor_json(const std::string& text) {
  if (text == "null") return text;
  const std::size_t shape = text.find('[');
  const std::size_t values = text.find(']') + 1;
  return fmt::format(R"({{"dtype": "{}", "shape": {}, "values": {}}})", text.substr(0, shape - 1),
                     text.substr(shape, values - shape), text.substr(values));
}

Case case_of(const Ruled& ruled, const std::string& answer) {
  std::vector<std::string> inputs = ruled.inputs;
  for (std::string& input : inputs) input = tensor_json(input);
  std::vector<std::string> outputs;
  for (std::size_t start = 0, end = 0; end != std::string::npos && !answer.empty();
       start = end + 3) {
    end = answer.find(" & ", start);
    outputs.push_back(tensor_json(answer.substr(start, end - start)));
  }
  Case c = parse_case(
      fmt::format(
          R"({{"version": 1, "op": "{}", "attrs": {{{}}}, "inputs": [{}], "outputs": [{}]}})",
          ruled.op, ruled.attrs, join(inputs), join(outputs)),
      ruled.name);
  find_operator(c.op)->check_form(c);
  return c;
}

constexpr CaseClass left_open = CaseClass::unspecified;
constexpr CaseClass refused = CaseClass::invalid;

// clang-format off
const std::vector<Ruled> validities = {
    {"LengthZeroIsACopy", "ReverseSequence", "", {"f32 [2, 1] [1, 2]", "i64 [1] [0]"},
     {"f32 [2, 1] [1, 2]"}, {"f32 [2, 1] [0, 0]"}},
    {"AttentionScalesInF32", "Attention", "", {"f64 [1, 1, 1, 2] [1, 0]", "f64 [1, 1, 2, 2] [1, 0, 0, 0]", "f64 [1, 1, 2, 1] [1, 0]"},
     {"f64 [1, 1, 1, 1] 0.6697615493266569", "f64 [1, 1, 1, 1] 0.66976155393"}, {"f64 [1, 1, 1, 1] 0.66977"}},
    {"ZeroTimesAnOverflow", "Gemm", R"("alpha": 0)", {"f32 [2, 1] [3e38, 1]", "f32 [1, 1] 2"},
     {"f32 [2, 1] [0, 0]", R"(f32 [2, 1] ["nan", 0])"}, {"f32 [2, 1] [0, 2]"}},
    {"LastOfLengthZero", "SequenceLast", "", {"f32 [2, 1] 1", "i64 [1] [0]"}, {}, {}, left_open},
    {"ZeroBesideMinusOne", "Reshape", R"("allowzero": 1)", {"f32 [6] 1", "i64 [2] [0, -1]"},
     {}, {}, refused},

    {"DivTruncates", "Div", "", {"i32 [2] [-7, 7]", "i32 [] 2"},
     {"i32 [2] [-3, 3]"}, {"i32 [2] [-4, 3]"}},
    {"DivByZero", "Div", "", {"i32 [] 1", "i32 [] 0"}, {}, {}, left_open},
    {"MinimumOverMinusOne", "Div", "", {"i32 [] -2147483648", "i32 [] -1"}, {}, {}, left_open},
    {"FmodOfIntegers", "Mod", R"("fmod": 1)", {"i32 [2] [-7, 7]", "i32 [2] [3, -3]"},
     {"i32 [2] [-1, 1]"}, {"i32 [2] [2, -2]"}},
    {"ModOfIntegers", "Mod", "", {"i32 [2] [-7, 7]", "i32 [2] [3, -3]"},
     {"i32 [2] [2, -2]"}, {"i32 [2] [-1, 1]"}},
    {"ModOfFloats", "Mod", "", {"f32 [] 1", "f32 [] 1"}, {}, {}, refused},

    {"SumOfNothing", "ReduceSum", "", {"f32 [0] []"}, {"f32 [1] 0"}, {R"(f32 [1] "nan")"}},
    {"ProductOfNothing", "ReduceProd", "", {"f32 [0] []"}, {"f32 [1] 1"}, {"f32 [1] 0"}},
    {"MaxOfNothing", "ReduceMax", "", {"f32 [0] []"},
     {R"(f32 [1] "-inf")"}, {"f32 [1] -3.4028235e38"}},
    {"MaxOfNoIntegers", "ReduceMax", "", {"i8 [0] []"}, {"i8 [1] -128"}, {"i8 [1] 0"}},
    {"MeanOfNothing", "ReduceMean", "", {"f32 [0] []"}, {}, {}, left_open},
    {"IntegerMeanRoundsEitherWay", "ReduceMean", "", {"i32 [2] [-1, -2]"},
     {"i32 [1] -1", "i32 [1] -2"}, {"i32 [1] 0", "i32 [1] -3"}},
    {"SumOfIntegersIsExact", "ReduceSum", "", {"f32 [100000] 3"},
     {"f32 [1] 300000"}, {"f32 [1] 299997"}},
    {"HalvesAreSummedInF32", "ReduceSum", "", {"f16 [4096] 1"}, {"f16 [1] 4096"}, {"f16 [1] 2048"}},
    {"LogSumExpOfMinusInfinity", "ReduceLogSumExp", "", {R"(f32 [2] "-inf")"},
     {R"(f32 [1] "-inf")"}, {R"(f32 [1] "nan")"}},

    {"NanInRelu", "Relu", "", {R"(f32 [] "nan")"}, {R"(f32 [] "nan")"}, {"f32 [] 0"}},
    {"NanInClip", "Clip", "", {R"(f32 [] "nan")", "f32 [] 0", "f32 [] 6"},
     {R"(f32 [] "nan")"}, {"f32 [] 0", "f32 [] 6"}},
    {"NanInMin", "Min", "", {"f32 [] 1", R"(f32 [] "nan")"}, {R"(f32 [] "nan")"}, {"f32 [] 1"}},
    {"NanInReduceMax", "ReduceMax", "", {R"(f32 [2] [1, "nan"])"},
     {R"(f32 [1] "nan")"}, {"f32 [1] 1"}},
    {"NanInArgMax", "ArgMax", "", {R"(f32 [2] [1, "nan"])"},
     {"i64 [1] 0", "i64 [1] 1"}, {"i64 [1] -1"}},
    {"CrossedLimits", "Clip", "", {"f32 [] 3", "f32 [] 5", "f32 [] 1"}, {"f32 [] 1"}, {"f32 [] 5"}},
    {"GeluOfInfinity", "Gelu", "", {R"(f32 [] "inf")"}, {R"(f32 [] "inf")"}, {R"(f32 [] "nan")"}},
    {"SubnormalsMayCompareAsZero", "Less", "", {"f32 [2] 0", "f32 [2] [1e-40, 1]"},
     {"bool [2] [true, true]", "bool [2] [false, true]"}, {"bool [2] [true, false]"}},

    {"FirstOfEqualMaxima", "ArgMax", "", {"f32 [3] [2, 1, 2]"}, {"i64 [1] 0"}, {"i64 [1] 2"}},
    {"LastOfEqualMinima", "ArgMin", R"("select_last_index": 1)", {"f32 [3] [0, 1, -0.0]"},
     {"i64 [1] 2"}, {"i64 [1] 0"}},
    {"TopKTies", "TopK", "", {"f32 [3] [2, 2, 2]", "i64 [1] [2]"},
     {"f32 [2] 2 & i64 [2] [0, 1]"}, {"f32 [2] 2 & i64 [2] [1, 0]", "f32 [2] 2 & i64 [2] [0, 2]"}},
    {"TopKUnsorted", "TopK", R"("sorted": 0)", {"f32 [3] [2, 1, 3]", "i64 [1] [2]"},
     {"f32 [2] [3, 2] & i64 [2] [2, 0]", "f32 [2] [2, 3] & i64 [2] [0, 2]"},
     {"f32 [2] [2, 3] & i64 [2] [2, 0]", "f32 [2] [3, 2] & i64 [2] [0, 2]",
      "f32 [2] [3, 3] & i64 [2] [2, 2]"}},
    {"ScatterTwice", "ScatterElements", "", {"f32 [2] 0", "i64 [2] [1, -1]", "f32 [2] [5, 7]"},
     {"f32 [2] [0, 5]", "f32 [2] [0, 7]"}, {"f32 [2] [0, 12]", "f32 [2] [0, 0]", "f32 [2] [5, 7]"}},
    {"TupleOutOfRange", "GatherND", "", {"f32 [2, 5] 0", "i64 [2] [2, 0]"}, {}, {}, refused},

    {"CastOutOfRange", "Cast", R"("to": 6)", {"f32 [] 2147483648"}, {}, {}, left_open},
    {"CastKeepsLowBits", "Cast", R"("to": 3)", {"i16 [] 200"}, {"i8 [] -56"}, {"i8 [] 127"}},
    {"CastRoundsToNearest", "Cast", R"("to": 16)", {"f32 [] 1.007"},
     {"bf16 [] 1.0078125"}, {"bf16 [] 1"}},

    {"ReflectPastTheAxis", "Pad", R"("mode": "reflect")", {"f32 [2] [1, 2]", "i64 [2] [3, 0]"},
     {"f32 [5] [2, 1, 2, 1, 2]"}, {"f32 [5] [2, 2, 2, 1, 2]"}},
    {"PadRemovesTheWholeAxis", "Pad", "", {"f32 [2] [1, 2]", "i64 [2] [2, -2]"},
     {"f32 [2] 0"}, {"f32 [2] [1, 2]"}},
    {"BackwardSliceToIntMax", "Slice", "",
     {"f32 [3] 1", "i64 [1] [-1]", "i64 [1] [2147483647]", "null", "i64 [1] [-1]"},
     {"f32 [0] []"}, {"f32 [3] 1"}},

    {"OverhangIsNotCounted", "AveragePool",
     R"("kernel_shape": [3], "strides": [3], "pads": [1, 0], "ceil_mode": 1, "count_include_pad": 1)",
     {"f32 [1, 1, 3] 3"}, {"f32 [1, 1, 2] [2, 3]"}, {"f32 [1, 1, 2] [2, 1]"}},
    {"WindowInThePaddingIsDropped", "MaxPool",
     R"("kernel_shape": [1], "strides": [2], "ceil_mode": 1)", {"f32 [1, 1, 2] [1, 2]"},
     {"f32 [1, 1, 1] 1"}, {"f32 [1, 1, 2] 1"}},
    {"AnyOfEqualMaxima", "MaxPool", R"("kernel_shape": [3])", {"f32 [1, 1, 3] [2, 1, 2]"},
     {"f32 [1, 1, 1] 2 & i64 [1, 1, 1] 0", "f32 [1, 1, 1] 2 & i64 [1, 1, 1] 2"},
     {"f32 [1, 1, 1] 2 & i64 [1, 1, 1] 1"}},

    {"SoftmaxIsStable", "Softmax", "", {"f32 [2] 1000"}, {"f32 [2] 0.5"}, {R"(f32 [2] "nan")"}},
    {"VarianceIsAboutTheMean", "LayerNormalization", "", {"f32 [2] [10000, 10002]", "f32 [2] 1"},
     {"f32 [2] [-0.999995, 0.999995]"}, {"f32 [2] [-316.2, 316.2]", "f32 [2] [-0.9, 0.9]"}},
    {"AShortMaskMustStillBroadcast", "Attention", "",
     {"f32 [1, 1, 1, 1] 1", "f32 [1, 1, 3, 1] 1", "f32 [1, 1, 3, 1] 4", "bool [5, 2] true"},
     {}, {}, CaseClass::invalid},
    {"MaskedRowIsZero", "Attention", "",
     {"f32 [1, 1, 1, 1] 1", "f32 [1, 1, 2, 1] 1", "f32 [1, 1, 2, 1] 4", "bool [1, 2] false"},
     {"f32 [1, 1, 1, 1] 0"}, {"f32 [1, 1, 1, 1] 4", R"(f32 [1, 1, 1, 1] "nan")"}},
    {"SoftcapComesBeforeTheMask", "Attention", R"("softcap": 1)",
     {"f32 [1, 1, 1, 1] 0", "f32 [1, 1, 2, 1] 0", "f32 [1, 1, 2, 1] [1, 0]",
      R"(f32 [1, 2] [0, "-inf"])"},
     {"f32 [1, 1, 1, 1] 1"}, {"f32 [1, 1, 1, 1] 0.7310586"}},
    {"CausalMaskStartsAfterTheCache", "Attention", R"("is_causal": 1)",
     {"f32 [1, 1, 1, 1] 0", "f32 [1, 1, 2, 1] 0", "f32 [1, 1, 2, 1] [4, 8]", "null",
      "f32 [1, 1, 1, 1] 0", "f32 [1, 1, 1, 1] 2"},
     {"f32 [1, 1, 1, 1] 3"}, {"f32 [1, 1, 1, 1] 2", "f32 [1, 1, 1, 1] 4.6666665"}},
};
// clang-format on

class Validities : public testing::TestWithParam<std::size_t> {};

TEST_P(Validities, Hold) {
  const Ruled& ruled = validities[GetParam()];
  const Operator& op = *find_operator(ruled.op);
  EXPECT_EQ(run_oracle(op, case_of(ruled, "")).validity().case_class, ruled.case_class);
  for (const std::string& answer : ruled.right) {
    const OutputCheck check = check_stated_outputs(op, case_of(ruled, answer));
    EXPECT_TRUE(check.is_judged && !check.failure) << answer;
  }
  for (const std::string& answer : ruled.wrong)
    EXPECT_TRUE(check_stated_outputs(op, case_of(ruled, answer)).failure) << answer;
}

INSTANTIATE_TEST_SUITE_P(Specification, Validities,
                         testing::Range<std::size_t>(0, validities.size()),
                         [](const auto& entry) { return validities[entry.param].name; });

}  // namespace
}  // namespace shapefuzz
