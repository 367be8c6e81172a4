// An accepted finding excuses its own fault, and no other.

#include "core/formats/findings_file.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Accepting : public Program {
 protected:
  Run search_for(const std::string& only, int seed, const Command& more = {}) const {
    Command arguments = {file_, "--only", only, "--cases", "2000", "--no-standalone"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return fuzz(arguments, seed);
  }

  static void accept_new(const Run& run) {
    Command command = {"accept", "--from", "out", "--to", "known", "--why", "it's $HOME"};
    for (const Finding& finding : run.findings) {
      if (!finding.is_known) command.push_back(finding.id);
    }
    const CommandResult result = shapefuzz(command);
    ASSERT_EQ(result.exit_code, 0) << result.output;
  }

  const std::string file_ = source("tests/cli/kernels/two_faults.cpp");
};

class SecondFault : public Accepting, public testing::WithParamInterface<std::string> {};

TEST_P(SecondFault, IsRedUntilItIsAcceptedToo) {
  accept_new(search_for(GetParam(), 1));
  const Run unchanged = search_for(GetParam(), 2, {"--known", "known"});
  EXPECT_EQ(unchanged.exit_code, 0) << unchanged.output;
  EXPECT_THAT(unchanged.output, HasSubstr("accepted: it's $HOME"));

  const Run changed = search_for(GetParam(), 2, {"--known", "known", "--", "-DSECOND"});
  EXPECT_EQ(changed.exit_code, 1) << changed.output;
  // No run widens what was accepted.
  for (const Finding& accepted : read_findings_file("known").findings) {
    const auto met = std::ranges::find(changed.findings, accepted.id, &Finding::id);
    if (met == changed.findings.end()) continue;
    EXPECT_EQ(met->rule, accepted.rule);
    EXPECT_EQ(met->baseline, accepted.baseline);
    EXPECT_TRUE(
        std::ranges::equal(met->scopes, accepted.scopes, {}, &Scope::region, &Scope::region));
  }

  accept_new(changed);
  const Run again = search_for(GetParam(), 2, {"--known", "known", "--", "-DSECOND"});
  EXPECT_EQ(again.exit_code, 0) << again.output;
}

INSTANTIATE_TEST_SUITE_P(, SecondFault,
                         testing::Values("other_shapes", "same_line", "same_refusal",
                                         "larger_error", "grave_among_slight", "other_special",
                                         "no_rule", "larger_overrun"),
                         [](const auto& info) { return info.param; });

TEST_F(Accepting, FaultsWithNoRuleAreToldApartByTheirSwitches) {
  const Run run = search_for("other_switch", 1, {"--", "-DSECOND"});
  for (const char* name : {"a", "b"}) {
    const auto needs_it = [&](const Finding& one) {
      return one.smallest.variant(Name::of(name)) == 1;
    };
    EXPECT_TRUE(std::ranges::any_of(run.findings, needs_it)) << run.output;
  }
}

TEST_F(Accepting, TakesOnlyTheFindingsThatAreNamed) {
  const Run run = search_for("same_*", 1);
  ASSERT_EQ(run.findings.size(), 2);
  const std::string id = run.findings[0].id;
  EXPECT_THAT(shapefuzz({"accept", id, id + "x"}).output, HasSubstr("did you mean '" + id));
  EXPECT_EQ(shapefuzz({"accept", id, "--to", "out"}).exit_code, 2);
  EXPECT_FALSE(exists(Path("known/findings.json")));

  EXPECT_THAT(shapefuzz({"accept", id}).output, HasSubstr("when rows > 0 and cols == 21"));
  const std::string stored = read_file("known/findings.json");
  EXPECT_THAT(stored, Not(HasSubstr(file_)));
  shapefuzz({"accept", id});
  EXPECT_EQ(read_file("known/findings.json"), stored);

  const Run again = search_for("same_*", 2, {"--known", "known"});
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_TRUE(again.findings.at(0).is_known);
  EXPECT_FALSE(again.findings.at(1).is_known);
}

// The folder is what the release before scopes wrote for these kernels.
TEST_F(Accepting, ReadsAFileThatHasNoScopes) {
  const std::string released = source("tests/cli/released");
  Command arguments = {file_, "--cases", "2000", "--no-standalone", "--known", released};
  const RunResults stored = read_findings_file(released);
  for (const TargetSummary& target : stored.targets)
    arguments.insert(arguments.end(), {"--only", target.name});
  const Run unchanged = fuzz(arguments, 2);
  EXPECT_EQ(unchanged.exit_code, 0) << unchanged.output;
  EXPECT_EQ(unchanged.findings.size(), stored.findings.size());
  for (const char* kernel : {"other_shapes", "same_line", "same_refusal"})
    EXPECT_EQ(search_for(kernel, 2, {"--known", released, "--", "-DSECOND"}).exit_code, 1)
        << kernel;
}

TEST_F(Accepting, AnEntryWithOnlyAKindExcusesThatKind) {
  write_file(
      "known.json",
      R"({"version": 1, "findings": [{"id": "any", "target": "same_line", "kind": "memory"}]})");
  const Run run = search_for("same_line", 1, {"--known", "known.json", "--", "-DSECOND"});
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_EQ(run.only_finding().id, "any");
}

TEST_F(Accepting, FailFastStopsAtTheFirstFindingOnceItIsShrunk) {
  const Run run = fuzz({file_, "--time", "10000", "--no-standalone", "--fail-fast"});
  EXPECT_EQ(run.exit_code, 1) << run.output;
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[1, 17] i64[1]");
  EXPECT_LT(run.output.find("FOUND other_shapes"), run.output.find("FAIL other_shapes"));
  // The failure as it was met has made way for the finding.
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator("out/findings")), 1);
}

}  // namespace
}  // namespace shapefuzz
