// Help, bad values, colour and completion.

#include "support/text/shell_text.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

constexpr const char* built_program = SHAPEFUZZ_BINARY_DIR "/bin/shapefuzz";

std::vector<std::string> first_words(const std::string& text) {
  std::istringstream lines(text);
  std::vector<std::string> words;
  for (std::string line; std::getline(lines, line);)
    words.push_back(line.substr(0, line.find_first_of("\t\r")));
  return words;
}

class CommandLine : public Program {
 protected:
  static std::vector<std::string> completions(Command words) {
    words.insert(words.begin(), "__complete");
    return first_words(shapefuzz(words).output);
  }

  static void expect_refusal(const Command& arguments, const std::string& message) {
    const CommandResult result = shapefuzz(arguments);
    EXPECT_EQ(result.exit_code, 2) << shell_text(arguments);
    EXPECT_THAT(result.output, HasSubstr(message));
  }
};

TEST_F(CommandLine, HasHelpWithExamplesForEveryCommand) {
  const std::vector<std::string> commands = completions({""});
  EXPECT_GE(commands.size(), 10);
  for (const std::string& command : commands) {
    const CommandResult help = shapefuzz({"help", command});
    EXPECT_EQ(help.exit_code, 0) << help.output;
    EXPECT_THAT(help.output, HasSubstr("Examples:\n  shapefuzz " + command));
    EXPECT_EQ(shapefuzz({command, "--help"}).output, help.output);
  }
  expect_refusal({}, "Examples:");
  EXPECT_EQ(shapefuzz({"help", "--"}).output, shapefuzz({"--help"}).output);
  EXPECT_THAT(shapefuzz({"--version"}).output, testing::MatchesRegex("shapefuzz [0-9.]+\n"));
}

TEST_F(CommandLine, SuggestsWhatWasMeant) {
  expect_refusal({"fuz"}, "did you mean 'fuzz'?");
  expect_refusal({"help", "docter"}, "did you mean 'doctor'?");
  expect_refusal({"fuzz", "cpu", "--tiem=5"}, "did you mean '--time'?");
  expect_refusal({"fuzz", "a.cpp", "-Iinclude"}, "compiler flags go last, after --");
  expect_refusal({"completion", "csh"}, "bash");
}

TEST_F(CommandLine, RefusesBadValues) {
  for (const std::string option :
       {"--time", "--timeout", "--cases", "--seed", "--jobs", "--shard"}) {
    for (const char* value : {"-1", "nan", "inf", "1e300", "99999999999999999999", "5s", " 5", ""})
      expect_refusal({"fuzz", "cpu.Add", option, value}, option + " takes ");
  }
  for (const char* option : {"--time", "--timeout", "--cases", "--jobs"})
    expect_refusal({"fuzz", "cpu.Add", option, "0"}, "not '0'");
  for (const char* shard :
       {"1", "0/0", "-1/2", "1/", "/2", "0/2/3", "99999999999999999999/2", "0/100001"})
    expect_refusal({"fuzz", "cpu.Add", "--shard", shard}, "--shard takes I/N");
  expect_refusal({"fuzz", "cpu.Add", "--out", ""}, "--out: it is empty");
  expect_refusal({"fuzz", "cpu.Add", "--export", "onnx,pdf"}, "pdf");
  EXPECT_TRUE(std::filesystem::is_empty("."));
  EXPECT_EQ(search("cpu.Add", "*", 10).targets.at(0).tally.cases,
            fuzz({"cpu.Add", "--cases", "010"}).targets.at(0).tally.cases);
}

TEST_F(CommandLine, ColoursOnlyATerminalThatWantsIt) {
  const Command command = {built_program,
                           "fuzz",
                           "faults.sequence_last_empty_batch",
                           "--cases",
                           "200",
                           "--jobs",
                           "1",
                           "--seed",
                           "1",
                           "--no-standalone"};
  const Command on_a_terminal = {"script", "--quiet", "--command", shell_text(command),
                                 "/dev/null"};
  EXPECT_THAT(run_command(on_a_terminal, {"TERM=xterm", "NO_COLOR="}).output,
              HasSubstr("\033[1;31mFAIL\033[0m"));
  for (const CommandResult& plain : {run_command(on_a_terminal, {"TERM=xterm", "NO_COLOR=1"}),
                                     run_command(command, {"TERM=xterm", "NO_COLOR="})})
    EXPECT_THAT(plain.output, testing::AllOf(HasSubstr("FAIL faults"), Not(HasSubstr("\033"))));
}

TEST_F(CommandLine, CompletesEachKindOfWord) {
  EXPECT_THAT(completions({"re"}), ElementsAre("replay", "report"));
  EXPECT_THAT(completions({"fuzz", "--ti"}), ElementsAre("--time", "--timeout"));
  EXPECT_THAT(completions({"fuzz", "--time", ""}), IsEmpty());
  EXPECT_THAT(completions({"fuzz", "--out", ""}), ElementsAre(":folders"));
  EXPECT_THAT(completions({"fuzz", "--export", "npy,o"}), ElementsAre("npy,onnx"));
  EXPECT_THAT(completions({"fuzz", "--device=g"}), ElementsAre("--device=gpu"));
  EXPECT_THAT(completions({"fuzz", "--device", "=", "g"}), ElementsAre("gpu"));
  EXPECT_THAT(completions({"fuzz", "a.cpp", "cp"}), ElementsAre(":files", "cpu", "cpu."));
  EXPECT_THAT(completions({"fuzz", "a.cpp", "--", "--ti"}), ElementsAre(":files"));
  EXPECT_THAT(completions({"replay", "a.json", "--on", "ora"}), ElementsAre(":files", "oracle"));
  EXPECT_THAT(completions({"init", "--cuda", "Soft"}),
              ElementsAre("Softmax", "SoftmaxCrossEntropyLoss", "Softplus"));
  EXPECT_THAT(completions({"init", "Softmax", ""}), ElementsAre(":files"));
  EXPECT_THAT(completions({"fuzz", source("examples/softmax.cpp"), "--only", ""}),
              ElementsAre("my_softmax"));
}

class Shells : public Program, public testing::WithParamInterface<std::string> {};

// Types each line and a tab into the shell itself, on a terminal.
TEST_P(Shells, CompleteWhatIsTyped) {
  write_file("script", shapefuzz({"completion", GetParam()}).output);
  write_file("my kernel.cpp", "");
  const CommandResult result =
      run_command({"python3", source("tests/cli/press_tab.py"), GetParam(), built_program, "doc",
                   "fuzz cpu.Softm", "init Softp", "fuzz --device=g", "fuzz --no-st", "fuzz my"});
  EXPECT_THAT(first_words(result.output),
              ElementsAre("doctor", "fuzz|cpu.Softmax", "init|Softplus", "fuzz|--device=gpu",
                          "fuzz|--no-standalone", "fuzz|my kernel.cpp"))
      << result.output;
}

INSTANTIATE_TEST_SUITE_P(Each, Shells, testing::Values("bash", "zsh", "fish"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shapefuzz
