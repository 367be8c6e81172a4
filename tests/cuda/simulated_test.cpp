// What a user sees of a .cu file in the simulator.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class Simulated : public CudaProgram {
 protected:
  const Path sums_ = in_tests("kernels/sums.cu");

  CommandResult fuzz_two_files(const std::string& slack) const {
    return fuzz({in_tests("kernels/nvcc_only.cu"), in_tests("kernels/own_buffers.cpp"), "--", slack,
                 "-arch=sm_90", "--use_fast_math", "-Xcompiler", "-fPIC,-Wall", "-lcublas"});
  }
};

TEST_F(Simulated, ARaceIsOneFindingWithBothSides) {
  expect(fuzz({sums_, "--only", "races"}), 1,
         "races  race.*shared partial, which block .0, 0, 0., thread .[01], 0, 0. .*"
         "sums.cu:1[13].*sums.cu:1[13].*1 new finding");
}

TEST_F(Simulated, TellsRightFromWrongUnderStatedContracts) {
  const Path file = in_tests("kernels/contracts.cu");
  expect(fuzz({file, "--only", "*_right"}, "500"), 0, "4 targets");
  for (const auto& [kernel, pattern] : {std::pair("rounding_only_once", "precision|wrong-value"),
                                        std::pair("tail_stays_when_short", "len < 3|len <= 2"),
                                        std::pair("workspace_unset", "unset global memory"),
                                        std::pair("padding_cleared", "memory")})
    expect(fuzz({file, "--only", kernel}, "500"), 1, pattern);
}

// The race is still there, so the answer is wrong.
TEST_F(Simulated, ARaceIsSilencedByItsLine) {
  const CommandResult result =
      fuzz({sums_, "--only", "races", "--", "--allow-race=sums.cu:11", "-std=c++17"});
  expect(result, 1, "unset shared memory");
  EXPECT_THAT(result.output, testing::Not(testing::HasSubstr("races  race")));
  expect(fuzz({sums_, "--", "--allow-race", "sums.cu"}), 2, "needs FILE:LINE");
}

TEST_F(Simulated, ALimitIsFoundWithoutRunningTheLaunchesBelowIt) {
  expect(fuzz({sums_, "--only", "outgrows_the_grid"}, "1500"), 1,
         "launch.*m = 65536.*limit on y is 65535.*sum_rows<<<.*1 new finding");
}

// So few cases leave no room for one of this size by chance.
TEST_F(Simulated, ALimitIsAimedAtThroughACountOfTiles) {
  expect(fuzz({sums_, "--only", "outgrows_the_grid_in_tiles"}, "200"), 1,
         "launch.*n = 196606.*limit on z is 65535");
}

TEST_F(Simulated, ACostlyKernelIsNotAHang) {
  expect(fuzz({sums_, "--only", "is_quadratic"}, "2000"), 0, "2,000 cases");
}

TEST_F(Simulated, HostCodeMayNotFollowADevicePointer) {
  expect(fuzz({sums_, "--only", "writes_on_the_host"}, "20"), 1,
         "memory.*host code wrote y through a device pointer");
}

TEST_F(Simulated, AMissingFeatureIsNobodysFault) {
  expect(fuzz({sums_, "--only", "calls_a_library"}), 2,
         "sums.cu:[0-9]+: .*does not have cublasSscal");
}

#ifdef HAS_NVCC
TEST_F(Simulated, TakesWhatNvccTakes) { expect(fuzz_two_files("-DSLACK=0"), 0, "200 cases"); }

TEST_F(Simulated, ReportsTheLineInNvccsCodeToAKernelInACppFile) {
  expect(fuzz_two_files("-DSLACK=1"), 1, "memory.*past the end.*thread .1, 0, 0.*nvcc_only.cu:25");
}
#endif

TEST_F(Simulated, TheScriptForAGpuKeepsTheUsersFlags) {
  fuzz({sums_, "--only", "races", "--", "-arch=sm_86", "--use_fast_math", "-std=c++17"});
  const Path finding = *std::filesystem::directory_iterator(out() / "findings");
  EXPECT_THAT(read_file(finding / "gpu.sh"),
              testing::HasSubstr("nvcc -arch=sm_86 --use_fast_math -std=c++17 "));
}

TEST_F(Simulated, TheBundledKernelsAreRight) {
  expect(fuzz({"cuda"}, "300"), 0, "no new findings");
}

}  // namespace
}  // namespace shapefuzz
