// Streams, as a user's test meets them.

#include "tests/cuda/program.hpp"

namespace shapefuzz {
namespace {

class Streams : public CudaProgram {
 protected:
  CommandResult fuzz_one(const char* kernel, const Command& more = {}) const {
    Command words = {in_tests("kernels/streams.cu"), "--only", kernel, "--no-standalone"};
    words.insert(words.end(), more.begin(), more.end());
    return fuzz(words);
  }
};

TEST_F(Streams, ALauncherMustUseTheStreamThatItIsGiven) {
  expect(fuzz_one("uses_its_stream"), 0, "no new findings");
  expect(fuzz_one("ignores_its_stream"), 1,
         "race.*a kernel in the default stream wrote byte 0 of y");
}

TEST_F(Streams, TheFlagForTheDefaultStreamTakesEffect) {
  const char* kernel = "relies_on_the_legacy_stream";
  expect(fuzz_one(kernel), 0, "no new findings");
  expect(fuzz_one(kernel, {"--", "--default-stream", "per-thread"}), 1, "race.*per-thread default");
#ifdef HAS_NVCC
  expect(fuzz_one(kernel, {"--compiler", "nvcc", "--", "--default-stream=per-thread"}), 1,
         "race.*per-thread default");
#endif
  expect(fuzz_one(kernel, {"--", "--default-stream=mine"}), 2, "takes legacy or per-thread");
}

TEST_F(Streams, AnEarlyReadOfPinnedMemoryIsARace) {
  expect(fuzz_one("reads_pinned_memory_too_soon"), 1,
         "race.*the host read a pinned host block.*value = \\*first.*and at .*streams.cu");
}

}  // namespace
}  // namespace shapefuzz
