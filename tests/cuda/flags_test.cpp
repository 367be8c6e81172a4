// The simulator tests the code that the user's nvcc flags build.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class BuildFlags : public CudaProgram {
 protected:
  CommandResult fuzz_with(const char* kernel, const Command& flags,
                          const Command& options = {}) const {
    Command words = {in_tests("kernels/by_flags.cu"), "--only", kernel, "--no-standalone"};
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("--");
    words.insert(words.end(), flags.begin(), flags.end());
    return fuzz(words, "500");
  }
};

TEST_F(BuildFlags, ByDefaultTheDeviceIsAnSm80WithNvccsArithmetic) {
  for (const char* kernel : {"wrong_from_sm_89", "divides", "adds", "fp8_*"})
    expect(fuzz_with(kernel, {}), 0, "no new findings");
  expect(fuzz_with("relies_on_rounding", {}), 1, "wrong-value");
  expect(fuzz_with("trusts_activemask", {}), 1, "inactive lane");
  // The host code aborts, but the finding is the launch that led to that.
  expect(fuzz_with("needs_200_kibibytes", {}), 1, "launch.*204800 of dynamic.*copy<<<");
}

TEST_F(BuildFlags, TheNewestArchitectureIsSimulated) {
  const Command flags = {"-gencode", "arch=compute_75,code=sm_75",
                         "-gencode=arch=compute_90,code=sm_90",
                         "--generate-code=arch=compute_120,code=sm_120"};
  expect(fuzz_with("wrong_from_sm_89", flags), 1, "wrong-value");
  expect(fuzz_with("needs_200_kibibytes", flags), 0, "no new findings");
  expect(fuzz_with("fp8_*", flags), 0, "4 targets");
#ifdef HAS_NVCC
  expect(fuzz_with("needs_many_registers", flags), 1,
         "launch.*1024 threads, and with [0-9]+ registers");
#endif
}

TEST_F(BuildFlags, OneThatCannotTakeEffectIsRefused) {
  for (const char* flag : {"-arch=sm_70", "-arch=sm_100", "-arch=native"})
    expect(fuzz_with("adds", {flag}), 2, "has none of the architectures.*75, 80, 86, 87, 89, 90");
  expect(fuzz_with("adds", {"-ftz=yes"}), 2, "-ftz takes true or false");
}

TEST_F(BuildFlags, FastMathFlushesAndApproximates) {
  const Command flags = {"--use_fast_math", "--fmad=false"};
  expect(fuzz_with("adds", flags), 1, "precision");
  expect(fuzz_with("divides", flags), 1, "FAIL divides");
  expect(fuzz_with("relies_on_rounding", flags), 0, "no new findings");
}

#ifdef HAS_NVCC
TEST_F(BuildFlags, NvccsOwnCodeGetsTheSameVerdicts) {
  const Command flags = {"-arch=sm_89", "-ftz=true"}, nvcc = {"--compiler", "nvcc"};
  expect(fuzz_with("wrong_from_sm_89", flags, nvcc), 1, "wrong-value.*--compiler nvcc");
  expect(fuzz_with("adds", flags, nvcc), 1, "precision");
  expect(fuzz_with("divides", flags, nvcc), 0, "no new findings");
  expect(fuzz_with("fp8_*", flags, nvcc), 0, "4 targets");
  expect(fuzz({in_tests("kernels/sums.cu"), "--only", "races", "--compiler", "nvcc"}), 1,
         "races  race.*shared partial.*sums.cu:1[13].*sums.cu:1[13]");
}

TEST_F(BuildFlags, NvccGetsAFileThatClangBuildsDifferently) {
  const Path file = scratch_.path() / "k.cu";
  write_file(file, R"cu(#include <type_traits>
#include <shapefuzz/shapefuzz.hpp>
template <class T> struct IsFast { static constexpr bool value = false; };
#ifdef __CUDA_ARCH__
template <> struct IsFast<int> { static constexpr bool value = true; };
#endif
template <class T> __global__ std::enable_if_t<IsFast<T>::value> flip(const T* x, T* y) { *y = -*x; }
template <class T> __global__ std::enable_if_t<!IsFast<T>::value> flip(const T* x, T* y) { *y = *x; }
SHAPEFUZZ_KERNEL(k, "Neg(x: i32[1] in -9..9) -> y") { flip<<<1, 1>>>(call.in<int>("x"), call.out<int>("y")); }
)cu");
  expect(fuzz({file}), 0, "no new findings");
}

TEST_F(BuildFlags, NvccGetsNothingThatAShellWouldRun) {
  const Path marker = scratch_.path() / "ran";
  const Command flags = {"-arch=sm_80", "-DTEXT=$(touch " + marker.string() + ")"};
  expect(fuzz_with("adds", flags, {"--compiler", "nvcc"}), 2, "nvcc cannot take -DTEXT");
  expect(fuzz({in_tests("kernels/nvcc_only.cu"), "--", "-DSLACK=0", flags[0], flags[1]}), 2,
         "cannot compile");
  EXPECT_FALSE(exists(marker));
}
#endif

TEST_F(BuildFlags, NvccIsOnlyForCudaKernels) {
  expect(fuzz({"cpu.Add", "--compiler", "nvcc"}), 2, "is for CUDA kernels");
}

}  // namespace
}  // namespace shapefuzz
