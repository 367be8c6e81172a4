// Runs the program as a user would, in a scratch folder.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/finding/results.hpp"
#include "core/formats/case_file.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Program : public testing::Test {
 protected:
  // Every test runs under a name that needs quoting.
  Program();
  ~Program() override;

  // A file of the repository.
  static std::string source(const std::string& path);
  static bool has_backend(const std::string& name);

  static CommandResult shapefuzz(Command arguments);

  struct Run : CommandResult, RunResults {
    const Finding& only_finding() const;
  };
  // With one job and a fixed seed, so that it repeats, and into "out".
  static Run fuzz(const Command& arguments, int seed = 1);
  // The same, without the time that reproducers take.
  static Run search(const std::string& what, const std::string& only, int cases, int seed = 1);
  static Run with_results(const CommandResult& result, const Path& out = "out");

 private:
  const Path first_folder_ = std::filesystem::current_path();
  const ScratchFolder scratch_;
};

// "f32[1, 2] i64[1]".
std::string types_of(const Case& c);
std::string rule_of(const Finding& finding);

}  // namespace shapefuzz
