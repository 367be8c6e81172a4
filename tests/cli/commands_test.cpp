// --known, --corpus, report, minimize, replay and list, and what they make of bad input.

#include "core/formats/npy.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Commands : public Program {
 protected:
  const std::string faulty_softmax_ = source("examples/softmax_with_a_fault.cpp");

  // The kernel overruns when n is odd, and is wrong when it is above 64.
  static void write_kernel(const std::string& before, bool overruns, bool is_wrong) {
    write_file(
        "kernel.cpp",
        before +
            "#include <shapefuzz/shapefuzz.hpp>\n"
            "SHAPEFUZZ_KERNEL(add, \"Add(a: f32[n], b: f32[n]) -> y\") {\n"
            "  for (long i = 0, n = call[\"n\"]; i < n" +
            (overruns ? " + n % 2" : "") +
            "; ++i)\n"
            "    call.out<float>(\"y\")[i] = call.in<float>(\"a\")[i] + call.in<float>(\"b\")[i" +
            (is_wrong ? " % 64" : "") + "];\n}\n");
  }

  static Run fuzz_kernel(int seed, const Command& more = {}) {
    Command arguments = {"kernel.cpp", "--cases", "1500", "--no-standalone"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return fuzz(arguments, seed);
  }

  static std::vector<std::string> ids_of(const std::vector<Finding>& findings) {
    std::vector<std::string> ids;
    std::ranges::transform(findings, std::back_inserter(ids), &Finding::id);
    return ids;
  }

  static void expect_refusal(const Command& arguments, const std::string& message) {
    const CommandResult result = shapefuzz(arguments);
    EXPECT_EQ(result.exit_code, 2) << result.output;
    EXPECT_THAT(result.output, HasSubstr(message));
  }
};

TEST_F(Commands, KeepAFindingKnownUntilItIsFixed) {
  write_kernel("", true, true);
  const std::vector<std::string> ids = ids_of(fuzz_kernel(1).findings);
  ASSERT_EQ(ids.size(), 2);

  write_kernel("// The lines move.\n\n", true, true);
  const Run moved = fuzz_kernel(2, {"--known", "out/findings.json"});
  EXPECT_EQ(moved.exit_code, 0) << moved.output;
  EXPECT_EQ(ids_of(moved.findings), ids);

  const Run elsewhere = fuzz({"cpu.Add", "--cases", "20", "--known", "out"});
  EXPECT_EQ(ids_of(elsewhere.not_checked), ids);

  write_kernel("", false, true);
  const Run fixed = fuzz_kernel(3, {"--known", "out"});
  EXPECT_EQ(fixed.exit_code, 0) << fixed.output;
  EXPECT_THAT(ids_of(fixed.findings), ElementsAre(ids[1]));
  EXPECT_THAT(ids_of(fixed.fixed), ElementsAre(ids[0]));

  write_kernel("", true, true);
  const Run returned = fuzz_kernel(4, {"--known", "out"});
  EXPECT_EQ(returned.exit_code, 1) << returned.output;
}

TEST_F(Commands, MergeShardsIntoOneFindingForEachCause) {
  for (const std::string shard : {"0", "1"})
    fuzz({faulty_softmax_, "faults.sequence_last_empty_batch", "--cases", "1000", "--no-standalone",
          "--shard", shard + "/2", "--out", shard});
  const Run first = with_results({}, "0");
  const Run merged = with_results(shapefuzz({"report", "0", "1", "--out", "out"}));
  EXPECT_EQ(ids_of(merged.findings), ids_of(first.findings));
  EXPECT_EQ(merged.findings.size(), 2);
  EXPECT_EQ(merged.targets.at(0).tally.cases, 2000);
  EXPECT_NE(merged.targets.at(0).tally.elements, 2 * first.targets.at(0).tally.elements);
  for (const Finding& finding : merged.findings)
    EXPECT_TRUE(exists(Path("out") / finding.folder() / "report.md"));
}

TEST_F(Commands, RepeatASearchFromItsSeed) {
  const auto elements = [](int seed) {
    return search("cpu.MatMul", "*", 500, seed).targets.at(0).tally.elements;
  };
  EXPECT_EQ(elements(5), elements(5));
  EXPECT_NE(elements(5), elements(6));
}

TEST_F(Commands, MinimizeACaseFile) {
  write_file(
      "big.json",
      R"({"version": 1, "op": "Softmax", "inputs": [{"dtype": "f32", "shape": [1000, 1001], "values": 3}]})");
  const Run run =
      with_results(shapefuzz({"minimize", "big.json", "--on", faulty_softmax_, "--no-standalone"}));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[1, 33]");
  EXPECT_EQ(shapefuzz({"minimize", "big.json", "--on", "cpu"}).exit_code, 0);
}

TEST_F(Commands, MinimizeNpyFiles) {
  write_file("x.npy", npy_bytes(Tensor::zeros(DType::f32, {7, 99})));
  const Run run = with_results(shapefuzz({"minimize", "x.npy", "--op", "Softmax", "--attr",
                                          "axis=1", "--on", faulty_softmax_, "--no-standalone"}));
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[1, 33]");
  expect_refusal({"minimize", "x.npy", "--attr", "axis=0", "--on", faulty_softmax_}, "axis is 0");
  expect_refusal({"minimize", "x.npy", "--on", "cpu"}, "--op");
}

TEST_F(Commands, MinimizeALibFuzzerArtifact) {
  // The first choices are the dims, and the next is the sort of values.
  write_file("crash-0a1b", "\x05\x63\x03 and so on");
  const Run run = with_results(
      shapefuzz({"minimize", "crash-0a1b", "--on", faulty_softmax_, "--no-standalone"}));
  EXPECT_EQ(types_of(run.only_finding().smallest), "f32[1, 33]");
  expect_refusal({"minimize", "crash-0a1b", "--on", "cpu"}, "--only");
}

TEST_F(Commands, RunTheCasesOfACorpusFirst) {
  write_file(
      "corpus/wide.json",
      R"({"version": 1, "op": "Softmax", "inputs": [{"dtype": "f32", "shape": [2, 35], "values": 0}]})");
  const Run run = fuzz({faulty_softmax_, "--cases", "1", "--corpus", "corpus", "--no-standalone"});
  EXPECT_THAT(run.output, HasSubstr("shrunk from f32[2, 35]"));
}

TEST_F(Commands, CheckStatedOutputsOnTheOracle) {
  const std::string head =
      R"({"version": 1, "op": "Add", "inputs": [{"dtype": "i32", "shape": [2], "values": [1, 2]},
      {"dtype": "i32", "shape": [], "values": 3}], "outputs": [{"dtype": "i32", "shape": [2], "values": )";
  write_file("right.json", head + "[4, 5]}]}");
  write_file("wrong.json", head + "[4, 6]}]}");
  EXPECT_EQ(shapefuzz({"replay", "right.json", "--on", "oracle"}).exit_code, 0);
  EXPECT_EQ(shapefuzz({"replay", "wrong.json", "--on", "oracle"}).exit_code, 1);
  expect_refusal({"replay", "right.json", "--on", faulty_softmax_}, "no case was checked");
}

TEST_F(Commands, ListTargets) {
  const CommandResult result = shapefuzz({"list", "cpu.S*"});
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr("cpu.Softmax"), HasSubstr("cpu.SequenceLast"),
                                            Not(HasSubstr("cpu.Add"))));
}

TEST_F(Commands, TakeSeveralNamesOfAFilesKernels) {
  write_file("three.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
#define NEG(name) SHAPEFUZZ_KERNEL(name, "Neg(x: f32[]) -> y") { *call.out<float>("y") = -*call.in<float>("x"); }
NEG(first) NEG(second) NEG(third))k");
  for (const Command& names : {Command{"--only", "first", "second"}, Command{"first", "second"}}) {
    Command arguments = {"three.cpp", "--cases", "5"};
    arguments.insert(arguments.end(), names.begin(), names.end());
    EXPECT_THAT(fuzz(arguments).output,
                testing::AllOf(HasSubstr("of 2 targets"), Not(HasSubstr("third"))));
  }
}

TEST_F(Commands, PointAtAMistakeInASignature) {
  write_file(
      "typo.cpp",
      "#include <shapefuzz/shapefuzz.hpp>\nSHAPEFUZZ_KERNEL(k, \"Softmax(x: f32[rows, cols]) -> y\"\n                    \" where col > 0\") {}\n");
  expect_refusal({"fuzz", "typo.cpp"},
                 "typo.cpp:3:29: error: 'col' is in no input's shape; did you mean 'cols'?");
}

TEST_F(Commands, NeverPassWhatWasNotChecked) {
  const std::string kernels = source("tests/cli/kernels/each_kind.cpp");
  expect_refusal({"fuzz", kernels, "--only", "declines_everything", "--time", "0.2"},
                 "no case was checked: not today");
  expect_refusal({"fuzz", kernels, "--only", "misspells_a_symbol"}, "did you mean 'cols'?");
  expect_refusal({"fuzz", kernels, "--only", "mistakes_a_type"}, "T has 8 bytes, but a is f32");
  expect_refusal(
      {"fuzz", source("tests/cli/kernels/own_operators.cpp"), "--only", "has_a_careless_reference"},
      "uses x at [3], but its shape is [3]");
}

TEST_F(Commands, RefuseBadArguments) {
  expect_refusal({"fuzz", "cpu.Sofmax"}, "did you mean 'cpu.Softmax'?");
  expect_refusal({"fuzz", "missing.cpp"}, "missing.cpp");
  expect_refusal({"fuzz", "cpu", "--shard", "2/2"}, "--shard takes I/N");
  expect_refusal({"fuzz", "cpu", "--time", "0"}, "above 0");
  expect_refusal({"fuzz", "cpu", "--known", "missing.json"}, "missing.json");
  write_file(
      "bad.json",
      R"({"version": 1, "op": "Softmax", "attrs": {"axes": 0}, "inputs": [{"dtype": "f32", "shape": [0]}]})");
  expect_refusal({"replay", "bad.json", "--on", "cpu"},
                 "bad.json: Softmax has no attribute 'axes'");
}

}  // namespace
}  // namespace shapefuzz
