// --device gpu: nvcc really compiles and links, and mock/ stands in for the GPU and the checker.

#ifdef MOCK_FOLDER

#include <cstdlib>

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class Gpu : public CudaProgram {
 protected:
  Gpu() { environment_.emplace_back("LD_LIBRARY_PATH=" MOCK_FOLDER); }

  CommandResult fuzz_only(const char* kernel) const {
    return fuzz({file_, "--device", "gpu", "--only", kernel});
  }

  CommandResult replay_under_checker(const char* tool, const char* kernel = "right",
                                     const char* timeout = "10") const {
    const Path saved = scratch_.path() / "case.json";
    write_file(saved, R"({"version": 1, "op": "Reshape", "attrs": {}, "inputs": [
        {"dtype": "u8", "shape": [1], "values": 1}, {"dtype": "i64", "shape": [1], "values": [-1]}]})");
    return run({"replay", saved, "--on", file_, "--only", kernel, "--compute-sanitizer", tool,
                "--timeout", timeout});
  }

  void use_mock_checker(const std::string& report) {
    environment_.insert(environment_.end(),
                        {"PATH=" + in_tests("mock").string() + ":" + std::getenv("PATH"),
                         "MOCK_TOOL=racecheck", "MOCK_REPORT=" + report});
  }

  const Path file_ = in_tests("kernels/for_the_mock.cu");
};

TEST_F(Gpu, PassesARightKernel) { expect(fuzz_only("right"), 0, "200 cases"); }

TEST_F(Gpu, CannotCallFixedWhatTheSimulatorFound) {
  const Path known = scratch_.path() / "findings.json";
  write_file(scratch_.path() / "case.json", R"({"version": 1, "op": "Reshape", "inputs": [
      {"dtype": "u8", "shape": [3], "values": 1}, {"dtype": "i64", "shape": [1], "values": [-1]}]})");
  const auto output_for = [&](const std::string& device) {
    write_file(known,
               R"({"version": 1, "findings": [{"id": "old", "target": "right", "kind": "race",
        "case": "case.json", "device": ")" +
                   device + R"("}]})");
    return fuzz({file_, "--device", "gpu", "--only", "right", "--known", known}).output;
  };
  EXPECT_THAT(output_for("sim"), testing::Not(testing::HasSubstr("FIXED")));
  EXPECT_THAT(output_for("gpu"), testing::HasSubstr("FIXED old"));
}

TEST_F(Gpu, RefusesAPathThatNvccWouldRunAsACommand) {
  const Path file = scratch_.path() / "`true`k.cu";
  copy_file(file_, file);
  expect(fuzz({file, "--device", "gpu"}), 2, "nvcc cannot take");
}

TEST_F(Gpu, GuardsTensors) {
  expect(fuzz_only("writes_past_the_end"), 1,
         "memory.*wrote 3 bytes past the end of y.*--device gpu");
}

TEST_F(Gpu, GoesOnInANewWorkerAfterAFault) {
  expect(fuzz_only("faults"), 1,
         "memory.*illegal address.*fails when  n == 2.*1 new finding; 200 cases");
}

TEST_F(Gpu, SeesALaunchErrorThatTheHostSwallows) {
  expect(fuzz_only("swallows_an_error"), 1, "launch.*invalid configuration.*copy_bytes<<<call");
}

TEST_F(Gpu, ChecksTheLaunchesOfATestInACppFile) {
  const auto fuzz_host = [&](const char* kernel) {
    return fuzz({file_, in_tests("kernels/for_the_mock_host.cpp"), "--device", "gpu", "--only",
                 kernel, "--no-standalone"},
                "20");
  };
  expect(fuzz_host("host_right"), 0, "20 cases");
  expect(fuzz_host("host_empty_grid"), 1, "launch.*invalid configuration");
  expect(fuzz_host("host_faults"), 1, "memory.*illegal address");
}

TEST_F(Gpu, HasOneWorkerByDefault) {
  expect(run({"fuzz", file_, "--device", "gpu", "--only", "right", "--cases", "5", "--out", out()}),
         0, "with 1 job,");
}

TEST_F(Gpu, StopsIfThereIsNone) {
  environment_.emplace_back("MOCK_HAS_NO_DEVICE=1");
  expect(fuzz_only("right"), 2, "there is no GPU to use .no device");
  expect(fuzz({"cuda.Add", "--device", "gpu"}), 2, "there is no GPU");
}

TEST_F(Gpu, DoesNotBlameTheKernelForAFullDevice) {
  environment_.emplace_back("MOCK_HAS_NO_MEMORY=1");
  expect(fuzz_only("right"), 2, "cannot use the GPU: .*out of memory");
}

TEST_F(Gpu, IsOnlyForCudaKernels) { expect(fuzz({"cpu.Add", "--device", "gpu"}), 2, "names none"); }

TEST_F(Gpu, ReplaysUnderTheChecker) {
  use_mock_checker("Error: Race reported between Write access");
  expect(replay_under_checker("memcheck"), 0, "1 passed");
  expect(replay_under_checker("all"), 1, "right  race.*racecheck: Error: Race .* at copy.cu:7\n");
}

TEST_F(Gpu, DoesNotBlameTheKernelForTheCheckersTrouble) {
  use_mock_checker("Error: Device not supported");
  expect(replay_under_checker("all"), 2, "racecheck could not check right");
}

TEST_F(Gpu, ARefusedLaunchStaysOneUnderTheChecker) {
  use_mock_checker("Program hit cudaErrorInvalidConfiguration");
  expect(replay_under_checker("racecheck", "swallows_an_error"), 1, "swallows_an_error  launch");
}

TEST_F(Gpu, StopsACheckerThatNeverEnds) {
  use_mock_checker("");
  environment_.emplace_back("MOCK_HANGS=1");
  expect(replay_under_checker("memcheck", "right", "0.05"), 2,
         "memcheck did not finish right in 5 s");
}

TEST_F(Gpu, StopsIfThereIsNoChecker) {
  environment_.emplace_back("PATH=");
  if (exists(Path(CUDA_ROOT) / "bin/compute-sanitizer")) GTEST_SKIP() << "the toolkit has one";
  expect(replay_under_checker("all"), 2, "compute-sanitizer is not in");
}

// Reshape only copies, which the mock can do.
TEST_F(Gpu, BuildsTheBundledKernels) {
  if (std::getenv("CI") == nullptr) GTEST_SKIP() << "nvcc is slow over them, so only CI waits";
  expect(fuzz({"cuda.Reshape", "--device", "gpu"}), 0, "200 cases");
}

}  // namespace
}  // namespace shapefuzz

#endif
