// Kernels that misbehave towards their process are reported or contained, and the run goes on.

#include <csignal>
#include <sstream>

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Unruly : public Program {
 protected:
  ~Unruly() override { unsetenv("ON_LOAD"); }

  static Run search_for(const std::string& only, int cases) {
    return search(source("tests/cli/kernels/unruly.cpp"), only, cases);
  }

  static void expect_crash(const Run& run, const std::string& message) {
    EXPECT_EQ(run.exit_code, 1) << run.output;
    EXPECT_EQ(run.only_finding().failure.kind, FailureKind::crash);
    EXPECT_THAT(run.only_finding().failure.message, HasSubstr(message));
    EXPECT_EQ(types_of(run.only_finding().smallest), "f32[6] f32[6]") << run.output;
  }

  static void expect_no_daemon_left() {
    std::istringstream daemons(read_file("daemons"));
    for (pid_t id = 0; daemons >> id;) EXPECT_NE(kill(id, 0), 0) << id;
  }
};

TEST_F(Unruly, AnExitOfAnyKindIsACrash) {
  expect_crash(search_for("exits_at_once", 50), "exited with status 0");
  expect_crash(search_for("exits_quickly", 50), "quick_exit");
}

TEST_F(Unruly, ClosingEveryDescriptorIsACrash) {
  EXPECT_THAT(search_for("closes_every_descriptor", 50).only_finding().failure.message,
              HasSubstr("closed descriptors"));
}

// Which case gets the blame depends on how soon the thread is scheduled.
TEST_F(Unruly, AThreadThatCrashesAfterTheCallIsTheKernels) {
  const Run run = search_for("leaves_a_thread_that_crashes", 300);
  EXPECT_EQ(run.exit_code, 1) << run.output;
  EXPECT_EQ(run.only_finding().failure.kind, FailureKind::crash);
  EXPECT_THAT(run.only_finding().failure.message, HasSubstr("SIGABRT"));
}

TEST_F(Unruly, ACrashLeavesNoProcessAndAShortLog) {
  const Run run = search_for("floods_and_crashes", 50);
  expect_crash(run, "SIGABRT");
  EXPECT_LT(file_size("out" / Path(run.only_finding().folder()) / "log.txt"), 20'000);
  expect_no_daemon_left();
}

TEST_F(Unruly, EatingMemoryIsStopped) {
  write_file("case.json", R"({"version": 1, "op": "Add", "inputs": [
      {"dtype": "f32", "shape": [6], "values": 0}, {"dtype": "f32", "shape": [6], "values": 0}]})");
  const CommandResult result =
      shapefuzz({"replay", "case.json", "--on", source("tests/cli/kernels/unruly.cpp"), "--only",
                 "eats_memory"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("more than 4 GiB of memory"));
}

TEST_F(Unruly, WhatRightKernelsLeaveBehindIsClearedAway) {
  const Run run = search_for("right_*", 1000);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  ASSERT_EQ(run.targets.size(), 4);
  for (const TargetSummary& target : run.targets) EXPECT_EQ(target.tally.cases, 1000);
  expect_no_daemon_left();
}

TEST_F(Unruly, AStaticInitializerThatExitsIsNamed) {
  for (const char* action : {"exit", "_exit"}) {
    setenv("ON_LOAD", action, 1);
    const Run run = search_for("right_*", 10);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.output, HasSubstr("a static initializer failed"));
  }
}

TEST_F(Unruly, AStaticInitializerMayForkAndChangeTheRounding) {
  setenv("ON_LOAD", "linger", 1);
  const Run run = search_for("right_without_standard_descriptors", 500);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  expect_no_daemon_left();
}

}  // namespace
}  // namespace shapefuzz
