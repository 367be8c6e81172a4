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

// ONNX's errata moved the softcap before the mask, and renumbered qk_matmul_output_mode to match.
const std::vector<std::string> superseded = {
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

TEST(OnnxPackage, EveryCaseOfOurOperatorsPasses) {
  const Path data = SHAPEFUZZ_SOURCE_DIR "/.deps/onnx-1.21.0";
  if (!std::filesystem::exists(data) && std::getenv("CI") == nullptr)
    GTEST_SKIP() << "./dev test fetches ONNX's test cases";
  std::istringstream lines(replay({data / "node", data / "pytorch-converted",
                                   data / "pytorch-operator", data / "simple"})
                               .output);
  std::vector<std::string> failed, summary;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("FAIL ")) failed.push_back(Path(line).parent_path().filename());
    if (line.find(" skipped") != std::string::npos) summary.push_back(line);
  }
  fmt::print("{}\n", join(summary, "\n"));
  EXPECT_THAT(failed, testing::UnorderedElementsAreArray(superseded));
  EXPECT_THAT(summary, testing::ElementsAre(
                           "    1 skipped: Attention takes at most 6 inputs, not 7",
                           "  123 skipped: a tensor has a type that shapefuzz does not have",
                           "  665 skipped: shapefuzz does not have the model's operator",
                           "  369 skipped: the model does not have exactly one node",
                           "651 passed, 9 failed, 1158 skipped"));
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
