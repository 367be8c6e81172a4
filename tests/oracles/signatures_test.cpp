// Every operator under a signature such as a user would write, and the mistakes that are refused.

#include <gmock/gmock.h>

#include <set>

#include "fuzzers/generate/checked_contract.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/framework/operator_table.hpp"
#include "support/os/files.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

std::vector<std::string> usual_signatures() {
  // clang-format off
  std::vector<std::string> signatures = {
      "Attention(q: f16|bf16[b, h, s, d], k: f16|bf16[b, h, t, d], v: f16|bf16[b, h, t, d], is_causal=0|1) -> y",
      "Attention(q: f32[1, g * h, s, d], k: f32[1, h, t, d], v: f32[1, h, t, d], mask: bool[s, t]) -> y",
      "Attention(q: f32[1, 2, 1, d], k: f32[1, 2, 1, d], v: f32[1, 2, 1, d], past_key: f32[1, 2, p, d], past_value: f32[1, 2, p, d]) -> y, keys, values",
      "Attention(q: f32[b, s, h * d], k: f32[b, s, h * d], v: f32[b, s, h * d], q_num_heads=h, kv_num_heads=h, scale=0.125) -> y",
      "AveragePool(x: f32[n, c, h, w], kernel_shape=[3, 3], pads=[1, 1, 1, 1], count_include_pad=0|1) -> y",
      "BatchNormalization(x: f32[n, c, hw], s: f32[c], b: f32[c], m: f32[c], v: f32[c] in 0..10) -> y",
      "BatchNormalization(x: f32[n, c], s: f32[c], b: f32[c], m: f32[c], v: f32[c], training_mode=1) -> y, rm, rv",
      "Cast(x: f32[n], to=f16|i32) -> y",
      "Cast(x: f32[n], to=10) -> y: f16[n]",
      "Clip(x: f32|i32[n], min=0, max=6) -> y",
      "Clip(x: f32[n], max: f32[]) -> y",
      "Concat(a: f32[r, m], b: f32[r, n], axis=1) -> y",
      "Conv(x: f32[1, c, len], w: f32[o, c, k], strides=[s]) -> y where c > 0, k > 0, s > 0, len >= k",
      "Conv(x: f32[n, c, h, w], f: f32[c, 1, 3, 3], b: f32[c], group=c, pads=[1, 1, 1, 1]) -> y",
      "ConvTranspose(x: f32[1, c, len], w: f32[c, o, k], strides=[s], pads=[p, p]) -> y where 0 < s <= 4, p < k",
      "CumSum(x: f32[n], axis=0) -> y",
      "DepthToSpace(x: f32[n, c * b * b, h, w], blocksize=b, mode=CRD) -> y where b > 0",
      "Expand(x: f32[1, n], shape=[m, n]) -> y",
      "Gather(table: f32[n, d], ids: i64[k] in -n..n, axis=0) -> y where n > 0",
      "GatherElements(x: f32[r, c], i: i32[r, k] in 0..c, axis=1) -> y where c > 0",
      "GatherND(x: f32[r, c], i: i64[k, 2]) -> y",
      "Gelu(x: f16[n], approximate=tanh) -> y",
      "Gemm(a: f32[m, k], b: f32[n, k], c: f32[n], transB=1, alpha=0.5) -> y",
      "GroupNormalization(x: f32[n, g * c, hw], s: f32[g * c], b: f32[g * c], num_groups=g) -> y where g > 0",
      "IndexPut(x: f32[n, d], i: i64[k], v: f32[k, d], accumulate=1) -> y",
      "LayerNormalization(x: f32[r, c], scale: f32[c], bias: f32[c], epsilon=1e-5) -> y",
      "LayerNormalization(x: f16[r, c], scale: f16[c]) -> y, mean: f32[r, 1], rstd",
      "MatMul(a: f16[m, k], b: f16[k, n]) -> c where k % 8 == 0",
      "MaxPool(x: f32[1, c, len], kernel_shape=[k], strides=[s], ceil_mode=0|1) -> y where len >= k",
      "Mod(a: f32[n], b: f32[n], fmod=1) -> y",
      "Pad(x: f32[n], pads=[a, b], mode=reflect|edge) -> y where a < n, b < n",
      "Pad(x: f32[r, c], pads=[1, 2], constant_value=-1.5, axes=[1]) -> y",
      "RMSNormalization(x: f16|f32[r, c], w: f16|f32[c], epsilon=1e-6) -> y",
      "Reshape(x: f32[r, c], shape=[c, r], allowzero=1) -> y",
      "ReverseSequence(x: f32[t, b], lengths: i64[b]) -> y",
      "RotaryEmbedding(x: f32[b, h, s, 2 * d], cos: f32[p, d], sin: f32[p, d], ids: i64[b, s] in 0..p) -> y",
      "ScatterElements(x: f32[n], i: i64[k] in 0..n, v: f32[k], reduction=add) -> y",
      "ScatterND(x: f32[n, d], i: i64[k, 1] in 0..n, v: f32[k, d]) -> y",
      "Slice(x: f32[n], starts=[a], ends=[b], steps=[s]) -> y where s > 0",
      "Split(x: f32[r, 2 * c], axis=1, num_outputs=2) -> a, b",
      "Split(x: f32[p + q + 1], split=[p, q, 1]) -> a, b, c",
      "Tile(x: f32[r, c], repeats=[1, k]) -> y",
      "TopK(x: f32[n], k=[k]) -> v, i where k <= n",
      "Transpose(x: f32[a, b, c], perm=[0, 2, 1]) -> y",
      "Trilu(x: f32[r, c], k=a - b, upper=0) -> y",
      "Where(c: bool[n], a: f32[n], b: f32[]) -> y",

      "AddRMSNormalization(x: bf16[r, c], residual: bf16[r, c], w: f32[c]) -> y over x, sum over residual",
      "Attention(q: f32[b, 1, t, 8], k: f32[b, 1, s, 8], v: f32[b, 1, s, 8], nonpad_kv_seqlen: i64[b], is_causal=1, left_window_size=3) -> y",
      "BlockScaledMatMul(a: f16[m, 32 * g], b: u4[n, 32 * g], s: f16[n, g], z: u4[n, g]) -> y",
      "Cast(x: f32[n] in 0..=1e30, to=f8e8m0, round_mode=up|nearest) -> y",
      "ConvInteger(x: u8[1, c, len], w: i8[o, c, 3]) -> y where len >= 3",
      "DequantizeLinear(x: f4e2m1[r, 32 * g], s: f8e8m0[r, g], block_size=32, output_dtype=bf16) -> y",
      "DynamicQuantizeLinear(x: f32[n]) -> y, scale, zero",
      "Gemm(a: f32[p, m, k], b: f32[k, n], onnx_opset=29) -> y: [p, m, n]",
      "GlobalAveragePool(x: f32[n, c, h, w] layout(0, 2, 3, 1)) -> y where h > 0, w > 0",
      "InstanceNormalization(x: f32[n, c, len], w: f32[c], b: f32[c]) -> y",
      "LRN(x: f32[n, c, len], size=3|5) -> y",
      "MatMulInteger(a: u8[m, k], b: i8[k, n], b_zero_point: i8[n]) -> y: i32[m, n]",
      "MergeAttentionStates(a: f16[t, d], la: f32[t], b: f16[t, d], lb: f32[t]) -> y, lse",
      "MoERouting(x: bf16[t, e], k=2, scoring=sigmoid) -> w: f32[t, 2], ids where e >= 2",
      "Mod(a: f32[n], b: f32[n], onnx_opset=28) -> y",
      "PagedAttention(q: f16[b, 4, d], k: f16[n, 8, 2, d], v: f16[n, 8, 2, d], pages: i32[b, w], lengths: i32[b]) -> y where n > 0, d > 0",
      "PagedCacheStore(k: f8e4m3[t, 1, d], v: f8e4m3[t, 1, d], ks: f8e4m3[n, 4, 1, d], vs: f8e4m3[n, 4, 1, d], slots: i32[t]) -> a, b",
      "QLinearAdd(a: u8[n], sa: f32[], za: u8[], b: u8[], sb: f32[], zb: u8[], sy: f32[], zy: u8[]) -> y",
      "QLinearConv(x: u8[1, c, len], sx: f32[], zx: u8[], w: i8[o, c, 1], sw: f32[o], zw: i8[o], sy: f32[], zy: u8[], b: i32[o]) -> y where len > 0",
      "QLinearMatMul(a: i8[m, k], sa: f32[m], za: i8[m], b: i8[k, n], sb: f32[n], zb: i8[n], sy: f32[], zy: i8[]) -> y",
      "QuantizeLinear(x: f16[r, c], s: f16[r], z: i4[r], axis=0) -> y: i4",
      "Resize(x: f32[n, c, h, w], scales=[1, 1, 2, 2]) -> y: [n, c, 2 * h, 2 * w]",
      "Resize(x: f32[h, w], scales: f32[2] in 0.25..4, mode=cubic) -> y",
      "ScatterND(x: i32[n], i: i64[k, 1] in 0..n, v: i32[k], reduction=mean) -> y",
      "VarlenAttention(q: f32[t, 2, 8], k: f32[t, 1, 8], v: f32[t, 1, 8], starts: i32[b + 1] offsets(t)) -> y, lse where b > 0",
  };
  const std::vector<std::pair<const char*, std::vector<const char*>>> families = {
      {"(x: f32[r, c]) -> y",
       {"Abs", "Neg", "Sign", "Floor", "Ceil", "Round", "Sqrt", "Reciprocal", "Exp", "Log", "Erf",
        "Tanh", "Sigmoid", "Relu", "LeakyRelu", "Softplus", "Softmax", "LogSoftmax", "Elu", "Selu",
        "Celu", "HardSigmoid", "HardSwish", "Mish", "Swish", "ThresholdedRelu", "Expm1", "Log1p",
        "Sin", "Cos", "LpNormalization"}},
      {"(a: f32[n], b: f32[n]) -> y", {"SwiGLU", "GeGLU"}},
      {"(x: f32[n, c], labels: i64[n] in 0..c or -100, ignore_index=-100) -> y",
       {"SoftmaxCrossEntropyLoss", "NegativeLogLikelihoodLoss"}},
      {"(a: f32[r, c], b: f32[c]) -> y",
       {"Add", "Sub", "Mul", "Div", "Pow", "Min", "Max", "Equal", "Less", "PRelu"}},
      {"(x: f32[r, c], axes=[1], keepdims=0) -> y",
       {"ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd", "ReduceL2",
        "ReduceLogSumExp", "ReduceL1", "ReduceSumSquare"}},
      {"(x: f32[r, c], axis=1, keepdims=0) -> y: i64[r]", {"ArgMax", "ArgMin"}},
      {"(x: f32[t, b, d], lengths: i32[b]) -> y",
       {"SequenceLast", "SequenceMask", "SequenceReverse"}},
  };
  // clang-format on
  for (const auto& [rest, names] : families) {
    for (const char* name : names) signatures.push_back(std::string(name) + rest);
  }
  return signatures;
}

TEST(Signatures, GiveMostlyDefinedCasesOfEveryOperator) {
  std::set<const Operator*> covered;
  for (const std::string& signature : usual_signatures()) {
    SCOPED_TRACE(signature);
    const Contract contract(signature);
    covered.insert(&contract.op());
    ASSERT_NO_THROW(check_by_sampling(contract));
    ASSERT_NO_THROW(check_that_parts_are_used(contract));
    int defined = 0;
    for_each_case(contract, 200, [&](const Case& drawn, const OracleResult& answer) {
      defined += answer.validity().is_defined() ? 1 : 0;
      Case c = drawn;
      ASSERT_EQ(find_violation(contract, c), std::nullopt);
    });
    EXPECT_GE(defined, 150);
  }
  EXPECT_EQ(covered.size(), all_operators().size());
}

TEST(Signatures, TieInputsThatOfferTheSameFloatTypes) {
  std::set<std::pair<DType, DType>> seen;
  for_each_case(Contract("RMSNormalization(x: f16|f32[c], w: f16|f32[c]) -> y"), 50,
                [&](const Case& c, const OracleResult&) {
                  seen.emplace(c.input(0).dtype, c.input(1).dtype);
                });
  EXPECT_THAT(seen, testing::ElementsAre(std::pair(DType::f16, DType::f16),
                                         std::pair(DType::f32, DType::f32)));
}

TEST(Signatures, TakeVaryingAsAName) {
  const Contract contract(
      "Add(x: f32[varying], varying: f32[varying]) -> y where varying > 0, varying < 9");
  EXPECT_THAT(contract.signature().variants, testing::IsEmpty());
}

TEST(Signatures, SayWhatIsWrong) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"Sofmax(x: f32[n]) -> y", "did you mean 'Softmax'"},
      {"Mine(x: f32[n], mode=swish|sigmoid) -> y", "write 'swish' in quotes"},
      {"Softmax(x: i32[n]) -> y", "whose types are f16, bf16, f32, f64"},
      {"Softmax(x: f32[n], axes=0) -> y", "did you mean 'axis'"},
      {"Softmax(x: f32[n], axis=1) -> y", "the axis is out of range"},
      {"Softmax(x: f32[n]) -> y, z", "the outputs of Softmax are: y"},
      {"Softmax(x: f32[n]) -> y: f32[n + 1]", "correct its type"},
      {"Add(a: f32[n], b: f16[n]) -> y", "the same type"},
      {"Relu(a: f32[n], b: f32[n]) -> y", "one input too many"},
      {"Cast(x: f32[n]) -> y", "needs the attribute 'to'"},
      {"Cast(x: f32[n], to=float16) -> y", "did you mean 'f16'"},
      {"CumSum(x: f32[n]) -> y", "write axis=..."},
      {"Mod(a: f32[n], b: f32[n]) -> y", "floats need fmod=1"},
      {"Pad(x: f32[n], pads=[1, 1], mode=mirror) -> y", "cannot be 'mirror'"},
      {"Split(x: f32[2 * n], num_outputs=2) -> a, b, c", "another number of outputs"},
      {"Softmax(x: f32[n]) -> y varying axis=0|1", "already has a meaning"},
      {"Relu(x: f32[n]) -> y varying threads=1|many", "all words, or all integers"},
      {"Relu(x: f32[n]) -> y varying a=1|2|3|4|5 per_process, b=1|2|3|4 per_process",
       "at most 16 combinations"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { check_by_sampling(Contract(mistake.first)); },
                testing::ThrowsMessage<SignatureError>(HasSubstr(mistake.second)))
        << mistake.first;
  }
}

TEST(Signatures, RefuseAPartThatWouldHaveNoEffect) {
  // clang-format off
  const std::vector<std::pair<std::string, const char*>> mistakes = {
      {"Add(a: f32[n], b: f32[n]) -> y with in_place(a), in_place(b)", "in place already"},
      {"Relu(x: f32[n]) -> y with in_place with maybe_in_place", "in place already"},
      {"Relu(x: f32[n]) -> y with overread(16), overread(4)", "'overread' is written twice"},
      {"Relu(x: f32[n] in 0..1 in 2..3) -> y", "'in' is written twice"},
      {"Relu(x: f32|f32[n]) -> y", "'f32' is written twice"},
      {"Softmax(x: f32[m, n], axis=0|0) -> y", "'0' is written twice"},
      {"Relu(x: f32[n]) -> y varying threads=1|2|1", "'1' is written twice"},
      {"TopK(x: f32[n], k=[1], K=[2]) -> v, i", "already given as 'k'"},
      {"Own(x: f32[d], d=64|128) -> y", "both a symbol and an attribute"},
      {"Relu(x: f32[n]) -> y varying n=1|2", "both a symbol and a variant"},
      {"Relu(x: f32[n]) -> y: f32[n] finite", "only for inputs"},
      {"Neg(x: i32[n] finite) -> y", "only for floats"},
      {"Neg(x: f32[] strided) -> y", "no strides"},
      {"Reshape(x: f32[n], shape: i64[1] unaligned) -> y", "always dense and aligned"},
      {"Neg(x: f32[n] in 5..1) -> y", "'x' as f32 with a value in its range"},
      {"Neg(x: i8|i32[n] in 1000..2000) -> y", "'x' as i8 with a value in its range"},
      {"Add(a: f16|f32[n], b: f32[n]) -> y", "the same types"},
      {"Mod(a: f32|i32[n], b: f32|i32[n]) -> y", "no valid case has 'a' as f32"},
      {"Softmax(x: f32[n], axis=0|1) -> y", "alternative 2 of 'axis'"},
      {"LeakyRelu(x: f64[n], alpha=1e-60) -> y", "a real attribute is an f32"},
      {"Relu(x: f32[n]) -> y where 4 > 2", "no symbol in it"},
      {"Softmax(x: f32[m, n], axis=0|1) -> y where axis > 0", "in no input's shape"},
      {"Cast(x: f32[n], to=f16) -> y with maybe_in_place", "whose place it may take"},
      {"Add(*) with in_place(c)", "there is no input 'c'"},
      {"ReduceSum(x: f32[n]) -> y with narrow_accumulator", "only on tensors of f16, bf16"},
      {"Neg(x: i32[n]) -> y with approximate", "only on tensors of"},
      {"Own(x: f32[n]) -> y: f32[...]", "write out the shape"},
      {"Own(a: f16|f32[], b: f16|f32[], c: i8|u8[], d: i8|u8[], e: i32|i64[], f: i32|i64[], g: f32|f64[], h: f32|f64[]) -> y", "at most 3 lists"},
  };
  // clang-format on
  for (const auto& [signature, message] : mistakes) {
    const auto check = [&] {
      check_that_parts_are_used(
          Contract(signature, {.has_own_reference = signature.starts_with("Own")}));
    };
    EXPECT_THAT(check, testing::ThrowsMessage<SignatureError>(HasSubstr(message))) << signature;
  }
}

TEST(Signatures, KeepTheirDeclarations) {
  EXPECT_EQ(Contract("Add(*) with in_place(b)").aliases().at(0).input, 1);
  EXPECT_TRUE(Contract("Relu(x: f32[n]) -> y with safety_only").declared().safety_only);
}

TEST(Signatures, IncludeAnInfiniteEndAsAnyOther) {
  using Specials = std::set<std::string>;
  for (const auto& [range, expected] : {std::pair("in -inf..=inf", Specials{"-inf", "inf"}),
                                        {"in -inf..inf", {"-inf"}},
                                        {"in 1..=inf", {"inf"}},
                                        {"in 0..inf", {}},
                                        {"in -inf..=inf finite", {}},
                                        {"in -1e9..=1e9", {}}}) {
    const Contract contract(fmt::format("Relu(x: f16[n] {}) -> y", range));
    Specials seen;
    for_each_case(contract, 500, [&](const Case& drawn, const OracleResult&) {
      Case c = drawn;
      ASSERT_EQ(find_violation(contract, c), std::nullopt);
      for (int64_t position = 0; position < c.input(0).size(); ++position) {
        const double value = c.input(0).real(position);
        if (!std::isfinite(value)) seen.insert(fmt::format("{}", value));
      }
    });
    EXPECT_EQ(seen, expected) << range;
  }
}

TEST(Signatures, TieEachListOfAlternativesOfAnOwnOperator) {
  const Contract contract(
      "Own(a: f16|f32[n], b: i8|u8[n], c: i16|i32[n], d: f32|f64[n], e: i32|i64[n], f: i32|i64[n], "
      "g: i16|i32[n], h: f32|f64[n]) -> y",
      {.has_own_reference = true});
  for_each_case(contract, 50, [](const Case& c, const OracleResult&) {
    for (const auto& [first, second] : {std::pair(2, 6), {3, 7}, {4, 5}})
      EXPECT_EQ(c.input(first).dtype, c.input(second).dtype);
  });
}

TEST(Docs, ListTheOperatorsOfTheRegistry) {
  const std::string page = read_file(SHAPEFUZZ_SOURCE_DIR "/docs/operators.md");
  EXPECT_EQ(page.substr(page.find("| Operator |")), operator_table())
      << "replace the table with what 'shapefuzz list --operators' prints";
}

}  // namespace
}  // namespace shapefuzz
