// Runs build/bin/shapefuzz in a scratch folder.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

class CudaProgram : public testing::Test {
 protected:
  static Path in_tests(const char* name) {
    return Path(SHAPEFUZZ_SOURCE_DIR) / "tests/cuda" / name;
  }

  // The tests share a cache, so that a file is compiled once.
  CommandResult run(Command words) const {
    words.insert(words.begin(), SHAPEFUZZ_BINARY_DIR "/bin/shapefuzz");
    std::vector<std::string> environment = environment_;
    environment.emplace_back("XDG_CACHE_HOME=" SHAPEFUZZ_BINARY_DIR "/tests/cuda/cache");
    return run_command(words, environment);
  }

  CommandResult fuzz(const Command& words, const char* cases = "200") const {
    Command command = {"fuzz", "--cases", cases, "--seed", "1", "--jobs", "1", "--out", out()};
    command.insert(command.end(), words.begin(), words.end());
    return run(command);
  }

  Path out() const { return scratch_.path() / "out"; }

  static void expect(const CommandResult& result, int status, const std::string& pattern) {
    EXPECT_EQ(result.exit_code, status) << result.output;
    EXPECT_THAT(result.output, testing::ContainsRegex(pattern));
  }

  const ScratchFolder scratch_;
  std::vector<std::string> environment_;
};

}  // namespace shapefuzz
