// The simulator gives the results that real GPUs have given. bench/gpu/compare.sh records those.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class Instructions : public CudaProgram {
 protected:
  void SetUp() override {
    environment_.push_back("TABLE=" + table_.string());
    expect(fuzz({bench_ / "instructions.cu"}, "1"), 0, "no new findings");
  }

  CommandResult compare_with(const Path& real) const {
    return run_command({"awk", "-f", bench_ / "differences.awk", table_, real});
  }

  const Path bench_ = Path(SHAPEFUZZ_SOURCE_DIR) / "bench/gpu";
  const Path table_ = scratch_.path() / "simulated.tsv";
};

TEST_F(Instructions, OneWrongResultIsNamed) {
  expect(compare_with(table_), 0, "were compared, and 0 are wrong");
  std::string text = read_file(table_);
  ASSERT_THAT(text, testing::StartsWith("add.rn.f32\t0\t0\t1\t"));
  text.replace(text.find('\t') + 1, 1, "7");
  write_file(scratch_.path() / "real.tsv", text);
  expect(compare_with(scratch_.path() / "real.tsv"), 1, "add.rn.f32: WRONG in 1 of 169");
}

TEST_F(Instructions, AgreeWithEveryRecordedGpu) {
  if (!exists(bench_ / "recorded")) GTEST_SKIP() << "no GPU has been recorded";
  for (const Path& gpu : std::filesystem::directory_iterator(bench_ / "recorded"))
    expect(compare_with(gpu / "instructions.tsv"), 0, "0 are wrong");
}

}  // namespace
}  // namespace shapefuzz
