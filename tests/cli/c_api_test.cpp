// A kernel that is written in C gets all that one in C++ does.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class InC : public Program {
 protected:
  const std::string file_ = source("tests/cli/kernels/in_c.c");
};

TEST_F(InC, ARightKernelPassesAndMayDecline) {
  const Run run = search(file_, "right", 1000);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_GT(run.targets.at(0).tally.evidence, 0);
  EXPECT_GT(run.targets.at(0).tally.unsupported, 0);
}

TEST_F(InC, ARefusalNeedsNoException) {
  const Run run = search(file_, "refuses", 1000);
  EXPECT_EQ(run.only_finding().failure.kind, FailureKind::rejected_valid);
  EXPECT_EQ(run.only_finding().failure.reason, "too long");
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[9]");
}

TEST_F(InC, AFaultGetsAStandaloneReproducer) {
  const Run run = fuzz({file_, "--only", "faulty", "--cases", "1000"});
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[21]");
  const Path script = Path("out") / run.only_finding().folder() / "repro.sh";
  EXPECT_THAT(read_file(script), HasSubstr("repro.cpp")) << run.output;
  const CommandResult result = run_command({"/bin/sh", script});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("element 20 of y"));
}

}  // namespace
}  // namespace shapefuzz
