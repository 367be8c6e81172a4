#include "support/os/process.hpp"

#include <gtest/gtest.h>

#include "support/base/error.hpp"
#include "support/text/shell_text.hpp"

namespace shapefuzz {
namespace {

TEST(Process, CollectsOutputAndExitCode) {
  const auto result = run_command({"sh", "-c", "echo $WORD; echo two >&2; exit 3"}, {"WORD=one"});
  EXPECT_EQ(result.output, "one\ntwo\n");
  EXPECT_EQ(result.exit_code, 3);
}

TEST(Process, MissingProgramIsAnError) { EXPECT_THROW(run_command({"/no/such/program"}), Error); }

TEST(Process, ShellTextKeepsUsersTextAsText) {
  const std::string word = "it's $(a) `b` \"é\" *;";
  EXPECT_EQ(run_command({"sh", "-c", shell_text({"printf", "%s", word})}).output, word);
}

}  // namespace
}  // namespace shapefuzz
