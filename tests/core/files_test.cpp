// Case files, findings.json and .npy files.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/formats/case_file.hpp"
#include "core/formats/findings_file.hpp"
#include "core/formats/npy.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/base/error.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

using testing::ElementsAre;

auto refuses_with(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

Tensor any_values(DType dtype, const Shape& shape) {
  Random random(static_cast<int>(dtype));
  Tensor tensor = Tensor::unset(dtype, shape);
  for (std::uint8_t& byte : tensor.as<std::uint8_t>())
    byte = random.below(is_packed(dtype) ? 16 : 256);
  for (int64_t position = 0; !is_float(dtype) && position < tensor.size(); ++position)
    tensor.set_integer(position, random.between(range_of(dtype).low, range_of(dtype).high));
  // A NaN's payload is not kept.
  for (int64_t position = 0; position < tensor.size(); ++position) {
    if (std::isnan(tensor.real(position))) tensor.set_real(position, NAN);
  }
  return tensor;
}

std::string case_with(const std::string& tensor) {
  return R"({"version": 1, "op": "Abs", "inputs": [)" + tensor + "]}";
}

TEST(CaseFile, RoundTripsEveryTypeExactly) {
  Case c{.op = "Concat",
         .attrs = {{Name("axis"), int64_t{-1}},
                   {Name("alpha"), double{0.1F}},
                   {Name("mode"), Name("edge")},
                   {Name("pads"), Buffer<int64_t>{INT64_MIN, 2}}},
         .symbols = {{Name("n"), 3}},
         .variants = {{guard_before_variant, 1}},
         .schedule = 77};
  for (int dtype = 0; dtype < dtype_count; ++dtype)
    c.inputs.emplace_back(any_values(static_cast<DType>(dtype), {3, 500}));
  c.inputs.insert(c.inputs.begin() + 1, std::nullopt);
  c.input(0).layout = {{1, 4}, 5};
  c.earlier.push_back({.op = "Concat", .inputs = {Tensor::zeros(DType::f32, {0, 2})}});
  c.outputs.push_back(Tensor::scalar(4));
  EXPECT_EQ(parse_case(case_text(c), "case"), c);
}

TEST(CaseFile, KeepsAWordThatReadsAsANumber) {
  const Case c = {.op = "Norm",
                  .attrs = {{"ord", Name("inf")}, {"limit", double{INFINITY}}},
                  .inputs = {Tensor::scalar(1)},
                  .variants = {{"fill", Name("nan")}}};
  EXPECT_EQ(parse_case(case_text(c), "case"), c);
}

TEST(CaseFile, KeepsEverySixteenBitFloat) {
  for (const DType dtype : {DType::f16, DType::bf16}) {
    Tensor tensor = Tensor::unset(dtype, {65536});
    for (int bits = 0; bits < 65536; ++bits) {
      tensor.as<std::uint16_t>()[bits] = bits;
      if (std::isnan(tensor.real(bits))) tensor.set_real(bits, NAN);
    }
    EXPECT_TRUE(parse_case(case_text({.op = "Abs", .inputs = {tensor}}), "case").input(0) ==
                tensor);
  }
}

TEST(CaseFile, FillsATensorWithABareValue) {
  const Case c =
      parse_case(case_with(R"({"dtype": "f16", "shape": [2, 3], "values": "-inf"})"), "case");
  EXPECT_TRUE(c.input(0).is_uniform());
  EXPECT_EQ(c.input(0).real(5), -INFINITY);
}

TEST(CaseFile, IsReadAsWindowsSavesIt) {
  const std::string clean = case_with(R"({"dtype": "i8", "shape": [2], "values": [1, -2]})");
  EXPECT_EQ(parse_case("\xef\xbb\xbf" + clean + "\r\n", "case"), parse_case(clean, "case"));
}

TEST(CaseFile, NamesThePlaceAndCauseOfAMistake) {
  const std::pair<const char*, const char*> mistakes[] = {
      {R"({"dtype": "float32", "shape": [1], "values": 0})", "did you mean 'f32'?"},
      {R"({"dtype": "f32", "shape": [3], "values": [1, 2]})",
       "inputs[0].values: f32[3] needs a flat list of 3 values"},
      {R"({"dtype": "i8", "shape": [1], "values": [200]})", "200 does not fit in i8"},
      {R"({"dtype": "f16", "shape": [1], "values": [1e6]})", "too large for f16"},
      {R"({"dtype": "f32", "shape": [-1], "values": 0})", "negative"},
      {R"({"dtype": "f32", "shape": [1000000, 1000000], "values": 0})", "above the limit"},
      {R"({"dtype": "f32", "shape": [2, 2], "strides": [1, 1], "values": 0})", "overlap"},
      {R"({"dtype": "f32", "shape": [1], "value": 0})", "did you mean 'values'?"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { parse_case(case_with(mistake.first), "case"); },
                refuses_with(mistake.second));
  EXPECT_THAT([] { parse_case(R"({"version": 2, "op": "Abs", "inputs": []})", "case"); },
              refuses_with("version"));
}

TEST(FindingsFile, KeepsWhatLaterRunsMatchBy) {
  const ScratchFolder out;
  const Finding finding{
      .id = "k-1234",
      .target = "k",
      .signature = "Abs(x: f32[n]) -> y",
      .failure = {FailureKind::memory, "read \xff", Frame{"f", "k.cpp", 3, 4}, "x[n]"},
      .also = {{FailureKind::wrong_value, "y[0]"}},
      .smallest = {.op = "Abs", .inputs = {Tensor::zeros(DType::f32, {1})}},
      .rule = Rule{{{{"n", Clause::Test::unequal, 0, 8, "n % 8 != 0"}}}},
      .rule_check = {10, 9, 20, 0}};
  copy_finding_folder(finding, out.path());
  write_findings_file(out.path(), {.targets = {{"k", {.cases = 5}}}, .findings = {finding}});
  const RunResults read = read_findings_file(out.path());
  EXPECT_EQ(read.targets.at(0).tally.cases, 5);
  EXPECT_EQ(read.findings.at(0).smallest, finding.smallest);
  EXPECT_EQ(read.findings[0].rule, finding.rule);
  EXPECT_EQ(read.findings[0].rule_check.failing_inside, 9);
  EXPECT_EQ(read.findings[0].failure.site, finding.failure.site);
  EXPECT_EQ(read.findings[0].also.at(0).kind, FailureKind::wrong_value);
}

TEST(FindingsFile, RefusesAnIdThatLeavesItsFolder) {
  const ScratchFolder out;
  write_file(out.path() / "findings.json",
             R"({"version": 1, "findings": [{"id": "../x", "target": "k", "kind": "crash"}]})");
  EXPECT_THAT([&] { read_findings_file(out.path()); }, refuses_with("plain file name"));
}

std::string npy_file(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         data;
}

TEST(Npy, RoundTripsEveryTypeAndRank) {
  for (int dtype = 0; dtype < dtype_count; ++dtype) {
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{3}, Shape{2, 1, 4}}) {
      const Tensor tensor = any_values(static_cast<DType>(dtype), shape);
      const Tensor read = parse_npy(npy_bytes(tensor), "x.npy");
      if (!is_small_float(tensor.dtype) && !is_packed(tensor.dtype)) EXPECT_EQ(read, tensor);
      // NumPy lacks the other types, so they are written as wider ones.
      ASSERT_EQ(read.shape, shape);
      for (int64_t at = 0; at < read.size(); ++at)
        EXPECT_THAT(read.real(at), testing::NanSensitiveDoubleEq(tensor.real(at)));
    }
  }
}

TEST(Npy, ReadsColumnMajorAndBigEndianData) {
  const std::string file = npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n",
                                    std::string("\0\1\0\4\0\2\0\5\0\3\0\6", 12));
  EXPECT_THAT(parse_npy(file, "x.npy").integers(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Npy, NamesTheCauseOfARefusal) {
  const auto reading = [](const std::string& type, const std::string& shape) {
    return [=] {
      parse_npy(npy_file("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}",
                         "1234"),
                "x.npy");
    };
  };
  EXPECT_THAT(reading("'<c8'", "(1,)"), refuses_with("type '<c8'"));
  EXPECT_THAT(reading("[('a', '<f4')]", "(1,)"), refuses_with("no plain 'descr'"));
  EXPECT_THAT(reading("'<f4'", "(2,)"), refuses_with("needs 8 bytes of data, and the file has 4"));
  EXPECT_THAT(reading("'<f4'", "(99999, 99999)"), refuses_with("above the limit"));
  EXPECT_THAT([] { parse_npy("1,2,3\n4,5,6\n7,8,9", "x.npy"); }, refuses_with("not a .npy file"));
}

}  // namespace
}  // namespace shapefuzz
