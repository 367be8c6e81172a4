// A library runs a case as it is written, or says that it cannot.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class AsWritten : public Program {
 protected:
  static CommandResult replay(const std::string& target, const std::string& fields) {
    write_file("case.json", R"({"version": 1, )" + fields + "}");
    return shapefuzz({"replay", "case.json", "--on", target});
  }

  static CommandResult pool(int length, int opset, const std::string& more = "") {
    return replay("onnxruntime.AveragePool", fmt::format(R"("op": "AveragePool",
        "attrs": {{"kernel_shape": [2], "strides": [2], "pads": [1, 1], "ceil_mode": 1,
                  "count_include_pad": 1{}}},
        "inputs": [{{"dtype": "f32", "shape": [1, 1, {}], "values": 1}}],
        "variants": {{"opset": {}}})",
                                                         more, length, opset));
  }
};

TEST_F(AsWritten, AnOlderOpsetIsRun) {
  if (!has_backend("onnxruntime")) GTEST_SKIP() << "onnxruntime is not built";
  // Before opset 19 the library divides a window that overhangs the padding by the whole kernel.
  const std::string overhang = R"("op": "AveragePool",
      "attrs": {"kernel_shape": [3], "strides": [2], "pads": [1, 1], "ceil_mode": 1,
                "count_include_pad": 1},
      "inputs": [{"dtype": "f32", "shape": [1, 1, 4], "values": 1}], "variants": {"opset": )";
  EXPECT_EQ(replay("onnxruntime.AveragePool", overhang + "11}").exit_code, 1);
  EXPECT_EQ(replay("onnxruntime.AveragePool", overhang + "22}").exit_code, 0);
}

TEST_F(AsWritten, AnOpsetThatCannotExpressTheCaseDeclinesIt) {
  if (!has_backend("onnxruntime")) GTEST_SKIP() << "onnxruntime is not built";
  const auto is_declined = HasSubstr("the case's opset");
  EXPECT_THAT(pool(4, 11).output, Not(is_declined));
  // Opset 7 has no ceil_mode, and opset 11 no dilations.
  EXPECT_THAT(pool(4, 7).output, is_declined);
  EXPECT_THAT(pool(4, 11, R"(, "dilations": [2])").output, is_declined);
  // The last window would start in the padding.
  EXPECT_THAT(pool(3, 11).output, is_declined);
  EXPECT_THAT(replay("onnxruntime.Relu", R"("op": "Relu", "variants": {"opset": 7},
      "inputs": [{"dtype": "i32", "shape": [1], "values": 1}])")
                  .output,
              is_declined);
}

TEST_F(AsWritten, AResultThatCannotBeGivenThatWayIsDeclined) {
  if (!has_backend("torch")) GTEST_SKIP() << "torch is not built";
  EXPECT_THAT(replay("torch.Abs", R"("op": "Abs",
      "inputs": [{"dtype": "f32", "shape": [2, 2], "values": 1}],
      "variants": {"in_place": 1, "torch_result": "out_transposed"})")
                  .output,
              HasSubstr("out= can only be the input"));
}

TEST_F(AsWritten, AnAttributeThatIsLeftOutHasItsDefault) {
  if (!has_backend("ggml")) GTEST_SKIP() << "ggml is not built";
  // The library computes only the first of a batch.
  const CommandResult result = replay("ggml", R"("op": "ConvTranspose", "inputs": [
      {"dtype": "f32", "shape": [3, 1, 1, 1], "values": [2, 4, 8]},
      {"dtype": "f32", "shape": [1, 1, 1, 1], "values": [1]}])");
  EXPECT_EQ(result.exit_code, 1) << result.output;
}

}  // namespace
}  // namespace shapefuzz
