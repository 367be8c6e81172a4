// Input past a limit is refused with its file, place and cause, before memory is taken for it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sanitizer/allocator_interface.h>
#include <sys/stat.h>

#include "core/formats/case_file.hpp"
#include "core/formats/findings_file.hpp"
#include "core/formats/npy.hpp"
#include "oracles/onnx/export.hpp"
#include "oracles/onnx/test_folder.hpp"
#include "tests/readers/targets/readers.hpp"

namespace shapefuzz {
namespace {

std::size_t largest_allocation = 0;

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += text;
  return all;
}

class Limits : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    __sanitizer_install_malloc_and_free_hooks(
        [](const volatile void*, std::size_t size) {
          largest_allocation = std::max(largest_allocation, size);
        },
        [](const volatile void*) {});
  }

  void expect_refusal(const std::function<void(const Path&)>& read,
                      const std::string& message) const {
    largest_allocation = 0;
    EXPECT_THAT([&] { read(file_); },
                testing::ThrowsMessage<Error>(testing::AllOf(
                    testing::HasSubstr(scratch_.path().string()), testing::HasSubstr(message))));
    EXPECT_LT(largest_allocation, 1 << 20) << message;
  }

  void expect_refusal_of_case(const std::string& rest, const std::string& message) const {
    write_file(file_, R"({"version": 1, "op": "Sum", )" + rest + "}");
    expect_refusal(read_case_file, message);
  }

  const ScratchFolder scratch_;
  const Path file_ = scratch_.path() / "input";
};

TEST_F(Limits, OnFiles) {
  write_file(file_, "");
  resize_file(file_, std::uintmax_t{1} << 31);
  expect_refusal(read_case_file, "above the limit of 1024 MiB");
  expect_refusal(read_findings_file, "above the limit of 1024 MiB");
  expect_refusal(read_npy_file, "above the limit of 257 MiB");

  remove(file_);
  ASSERT_EQ(mkfifo(file_.c_str(), 0600), 0);
  expect_refusal(read_case_file, "nothing was written to this pipe");
  remove(file_);
  create_symlink("/dev/zero", file_);
  expect_refusal(read_case_file, "it is a device");
}

TEST_F(Limits, OnJson) {
  expect_refusal_of_case(R"("comment": )" + repeated("[", 100'000), "[0]: nested deeper than 16");
  expect_refusal_of_case(R"("inputs": [null, {"shape": [], "shape": []}])",
                         "inputs[1].shape: this key is given twice");
  expect_refusal_of_case(R"("inputs": [{"values": [1, NaN]}])", R"(write "nan")");
  std::string keys;
  for (int key = 0; key < 2000; ++key) keys += fmt::format(R"("{}": 0, )", key);
  expect_refusal_of_case(keys, "at most 1000 keys");
}

TEST_F(Limits, OnCases) {
  const std::string largest = R"({"dtype": "f64", "shape": [33554432], "values": 0}, )";
  expect_refusal_of_case(R"("inputs": [)" + repeated(largest, 9) + "null]",
                         "inputs[8]: the case is above the limit");
  expect_refusal_of_case(R"("inputs": [{"dtype": "f64", "shape": [0, 4294967296, 4294967296]}])",
                         "inputs[0].shape: above the limit");
  expect_refusal_of_case(
      R"("inputs": [{"dtype": "f64", "shape": [0], "strides": [9223372036854775807]}])",
      "inputs[0].strides[0]: must be from 0 to");
  expect_refusal_of_case(
      R"("inputs": [{"dtype": "f64", "shape": [9], "strides": [30000000], "values": 0}])",
      "inputs[0].strides: they reach past");
}

TEST_F(Limits, OnFindings) {
  const std::pair<const char*, const char*> mistakes[] = {
      {R"({"version": 3})", "version: this shapefuzz reads up to version 2"},
      {R"({"version": 1, "targets": [{"name": "k", "cases": -1}]})", "targets[0].cases: must be"},
      {R"({"version": 1, "findings": [{"id": "a", "target": "k", "kind": "wrong_value"}]})",
       "findings[0].kind: unknown kind of finding; did you mean 'wrong-value'?"}};
  for (const auto& [text, message] : mistakes) {
    write_file(file_, text);
    expect_refusal(read_findings_file, message);
  }
}

TEST_F(Limits, OnNpyFiles) {
  const std::string good = npy_bytes(Tensor::zeros(DType::f64, {1}));
  write_file(file_, std::string(good).replace(good.find("(1, ), }"), 11, "(33554432)}"));
  expect_refusal(read_npy_file, "needs 268435456 bytes of data");
  write_file(file_, std::string(good).replace(6, 1, "\4"));
  expect_refusal(read_npy_file, "versions 1 to 3");
  write_file(file_, std::string(good).replace(6, 1, "\2"));
  expect_refusal(read_npy_file, "header is above the limit");
}

TEST_F(Limits, OnOnnxFolders) {
  OutputFolder folder(file_);
  write_onnx_folder(folder, {.op = "Abs", .inputs = {Tensor::zeros(DType::f64, {1})}});
  // A TensorProto with dims [2^25], the type double, and no values.
  write_file(file_ / "test_data_set_0/input_0.pb", "\x08\x80\x80\x80\x10\x10\x0b");
  expect_refusal(read_onnx_folder, "input_0.pb: f64[33554432] has 0 bytes of values");
}

#ifdef SHAPEFUZZ_HAS_PTX
TEST_F(Limits, DoNotBindAHugeRangeOfPtxRegisters) {
  largest_allocation = 0;
  EXPECT_TRUE(ptx_reader.read(".reg .b32 r<2000000000>; add.s32 r1999999999, " +
                              repeated("!", 100'000) + "r0, 1;"));
  EXPECT_LT(largest_allocation, 1 << 20);
}
#endif

}  // namespace
}  // namespace shapefuzz
