// ONNX's test-case folders: the ones that its package ships, and ones that we write.

#include <gmock/gmock.h>

#include <sstream>

#include "core/formats/case_file.hpp"
#include "oracles/onnx/export.hpp"
#include "oracles/onnx/opsets.hpp"
#include "oracles/onnx/test_folder.hpp"
#include "support/os/process.hpp"
#include "support/text/words.hpp"
#include "tests/oracles/sampling.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

CommandResult replay(const std::vector<Path>& folders) {
  Command command = {SHAPEFUZZ_BINARY_DIR "/bin/shapefuzz", "replay", "--on", "oracle"};
  command.insert(command.end(), folders.begin(), folders.end());
  return run_command(command);
}

// Release 1.24 has other answers for these, which pass. ONNX moved Attention's softcap before the
// mask and renumbered qk_matmul_output_mode, made int8 results saturate, and aligned corners by the
// output's whole size.
const std::vector<std::string> superseded = {
    "test_qlinearmatmul_2D_int8_float16",
    "test_qlinearmatmul_2D_int8_float32",
    "test_qlinearmatmul_3D_int8_float16",
    "test_qlinearmatmul_3D_int8_float32",
    "test_resize_downsample_scales_cubic_align_corners",
    "test_resize_downsample_scales_linear_align_corners",
    "test_attention_3d_with_past_and_present_qk_matmul_bias",
    "test_attention_3d_with_past_and_present_qk_matmul_softcap",
    "test_attention_4d_with_past_and_present_qk_matmul_bias",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_3d_mask",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_3d_mask_causal",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_4d_mask",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_4d_mask_causal",
    "test_attention_4d_with_qk_matmul_bias",
    "test_attention_4d_with_qk_matmul_softcap",
};

class OnnxPackage : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(deps_ / "onnx-1.24.0") && std::getenv("CI") == nullptr)
      GTEST_SKIP() << "./dev test fetches ONNX's test cases";
  }

  void replay_all(const std::vector<Path>& folders) {
    std::istringstream lines(replay(folders).output);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("FAIL ")) failed_.push_back(Path(line).parent_path().filename());
      if (line.find(" skipped") != std::string::npos) summary_.push_back(line);
    }
  }

  const Path deps_ = SHAPEFUZZ_SOURCE_DIR "/.deps";
  std::vector<std::string> failed_;
  std::vector<std::string> summary_;
};

TEST_F(OnnxPackage, EveryCaseOfOurOperatorsPasses) {
  const Path data = deps_ / "onnx-1.21.0";
  replay_all(
      {data / "node", data / "pytorch-converted", data / "pytorch-operator", data / "simple"});
  EXPECT_THAT(failed_, testing::UnorderedElementsAreArray(superseded));
  EXPECT_THAT(
      summary_,
      testing::ElementsAre("   50 skipped: a tensor has a type that shapefuzz does not have",
                           "  470 skipped: shapefuzz does not have the model's operator",
                           "  369 skipped: the model does not have exactly one node",
                           "    8 skipped: unspecified: a float is out of the integer type's range",
                           "906 passed, 15 failed, 897 skipped"));
}

// The one that fails counts the overhang of ceil_mode as padding. The same case of release 1.21
// does not, and neither does PyTorch.
TEST_F(OnnxPackage, TheCasesOfTheNewestOpsetsPass) {
  replay_all({deps_ / "onnx-1.24.0/node"});
  EXPECT_THAT(failed_,
              testing::ElementsAre(
                  "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True"));
  EXPECT_THAT(summary_, testing::Contains("956 passed, 1 failed, 653 skipped"));
}

TEST(OnnxFolder, KeepsACaseOfEveryOperator) {
  const ScratchFolder scratch;
  for (const Operator* op : all_operators()) {
    for_each_case(Contract(op->name.str() + "(*)"), 4,
                  [&](const Case& drawn, const OracleResult& answer) {
                    const Buffer<Tensor> outputs = right_outputs(answer);
                    const Case c{.op = drawn.op,
                                 .attrs = drawn.attrs,
                                 .inputs = drawn.inputs,
                                 .outputs = {outputs.begin(), outputs.end()}};
                    OutputFolder folder(scratch.path());
                    write_onnx_folder(folder, c);
                    const std::vector<SavedCase> read = read_onnx_folder(scratch.path());
                    ASSERT_EQ(read.size(), 1);
                    EXPECT_EQ(read[0].skip_reason, "");
                    EXPECT_TRUE(read[0].c == c) << case_text(c);
                  });
  }
}

Case softmax_giving(const std::string& output) {
  return parse_case(
      R"({"version": 1, "op": "Softmax", "inputs": [{"dtype": "f32", "shape": [1, 2, 2], "values": 1}],
                        "outputs": [{"dtype": "f32", "shape": [1, 2, 2], "values": )" +
          output + "}]}",
      "test");
}

TEST(OnnxFolder, ReplayTellsRightFromWrongAndFromDamaged) {
  const ScratchFolder scratch;
  OutputFolder right(scratch.path() / "right");
  write_onnx_folder(right, softmax_giving("0.5"));
  EXPECT_EQ(replay({scratch.path()}).exit_code, 0);

  OutputFolder wrong(scratch.path() / "wrong");
  write_onnx_folder(wrong, softmax_giving("0.5001"));
  const CommandResult result = replay({scratch.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("1 passed, 1 failed"));

  write_file(scratch.path() / "wrong/test_data_set_0/input_0.pb", "\xff\xff");
  const CommandResult damaged = replay({scratch.path()});
  EXPECT_EQ(damaged.exit_code, 2);
  EXPECT_THAT(damaged.output, HasSubstr("input_0.pb is damaged, or is not an onnx.TensorProto"));
}

TEST(OnnxOpsets, RefuseWhatHasChangedItsMeaning) {
  const auto convert_softmax = [](int64_t opset, int64_t axis) {
    Case c = softmax_giving("0.5");
    c.attrs.set("axis", axis);
    convert_to_opset_23(*find_operator("Softmax"), c, opset, 1);
  };
  EXPECT_NO_THROW(convert_softmax(11, 2));
  EXPECT_NO_THROW(convert_softmax(13, 1));
  EXPECT_THAT([&] { convert_softmax(11, 1); }, ThrowsMessage<Error>(HasSubstr("several axes")));
  EXPECT_THAT([&] { convert_softmax(99, 1); }, ThrowsMessage<Error>(HasSubstr("opset is above")));
}

}  // namespace
}  // namespace shapefuzz
