// A large file's kernels are compiled as they are launched.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

TEST_F(CudaProgram, CompilesOnlyTheKernelsThatAreLaunched) {
  const Path cache = scratch_.path() / "cache";
  const auto fuzz_only = [&](const char* kernels) {
    const Path file = in_tests("kernels/many_kernels.cu");
    return run_command({Path(SHAPEFUZZ_BINARY_DIR) / "bin/shapefuzz", "fuzz", file, "--only",
                        kernels, "--cases", "100", "--seed", "1", "--out", out()},
                       {"XDG_CACHE_HOME=" + cache.string()});
  };
  expect(fuzz_only("right_*"), 0, "200 cases");
  expect(fuzz_only("overruns"), 1, "past the end of y.*many_kernels.cu:[0-9]+ in negate");

  int compiled = 0;
  for (const Path& file : std::filesystem::recursive_directory_iterator(cache))
    compiled += file.string().ends_with(".module.so") ? 1 : 0;
  EXPECT_EQ(compiled, 3);
}

}  // namespace
}  // namespace shapefuzz
