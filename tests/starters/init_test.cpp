// `shapefuzz init`, and the files that it writes.

#include <regex>
#include <sstream>

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Init : public Program {
 protected:
  // In one file, so that they are compiled once. They decline their cases there and do not refuse
  // them, since making so many findings would take a minute. Returns how many were run.
  static std::size_t compile_all_and_run(const std::string& extension, const std::string& only) {
    std::istringstream operators(shapefuzz({"__complete", "init", ""}).output);
    std::string all = "#include <shapefuzz/shapefuzz.hpp>\n#define reject unsupported\n";
    for (std::string op; operators >> op;) {
      EXPECT_EQ(shapefuzz({"init", op, op + extension}).exit_code, 0);
      all.append("#include \"").append(op).append(extension).append("\"\n");
    }
    write_file("all" + extension, all);
    const Run run = fuzz({"all" + extension, "--only", only, "--time", "0.1"});
    EXPECT_THAT(run.targets, Not(IsEmpty())) << run.output;
    for (const TargetSummary& target : run.targets) {
      EXPECT_THAT(target.error, testing::StartsWith("no case was checked")) << target.name;
      EXPECT_GT(target.tally.unsupported, 0) << target.name;
    }
    return run.targets.size();
  }
};

TEST_F(Init, WritesAStarterThatRunsForEveryOperator) {
  EXPECT_GE(compile_all_and_run(".cpp", "*"), 114);
}

TEST_F(Init, WritesThemForCudaToo) {
  if (!has_backend("cuda")) GTEST_SKIP() << "there is no CUDA toolkit";
  EXPECT_EQ(compile_all_and_run(".cu", "my_conv*"), 3);
}

TEST_F(Init, WritesAStarterThatAsksForTheKernel) {
  shapefuzz({"init", "TopK"});
  const Run run = search("top_k_test.cpp", "*", 20);
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(run.targets.at(0).tally.cases, 20);
  EXPECT_THAT(run.only_finding().failure.message,
              HasSubstr("call yours in place of this line of top_k_test.cpp"));
  EXPECT_THAT(run.output, Not(HasSubstr("warning")));
}

TEST_F(Init, ShowsACallThatPassesOnceTheKernelIsThere) {
  EXPECT_THAT(shapefuzz({"init", "softmax"}).output, HasSubstr("shapefuzz fuzz softmax_test.cpp"));
  write_file("softmax_test.cpp",
             "#include \"" + source("examples/softmax_rows.hpp") + "\"\n" +
                 std::regex_replace(read_file("softmax_test.cpp"),
                                    std::regex(R"(// +softmax(\(.*)\n.*call\.reject.*)"),
                                    "softmax_rows$1"));
  const Run run = search("softmax_test.cpp", "*", 300);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_GT(run.targets.at(0).tally.elements, 0);
}

TEST_F(Init, NeverOverwrites) {
  write_file("relu_test.cu", "mine");
  std::filesystem::create_symlink("elsewhere.cpp", "link.cpp");
  for (const char* argument : {"--cuda", "link.cpp"}) {
    const CommandResult result = shapefuzz({"init", "Relu", argument});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.output, HasSubstr("exists, and is left as it is"));
  }
  EXPECT_EQ(read_file("relu_test.cu"), "mine");
  EXPECT_FALSE(std::filesystem::exists("elsewhere.cpp"));
}

TEST_F(Init, RefusesWhatItCannotWrite) {
  for (const auto& [arguments, message] : std::vector<std::pair<Command, const char*>>{
           {{"init", "Sofmax"}, "did you mean 'Softmax'?"},
           {{"init", "FusedSwiGlu"}, "SHAPEFUZZ_REFERENCE"},
           {{"init", "Relu", "relu.rs"}, "must end in .cpp, .cu or .py"},
           {{"init", "Relu", "relu.cpp", "--triton"}, "must end in .py"},
           {{"init", "Relu", "relu.cpp", "--cuda"}, "must end in .cu"}}) {
    const CommandResult result = shapefuzz(arguments);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.output, HasSubstr(message));
  }
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

}  // namespace
}  // namespace shapefuzz
