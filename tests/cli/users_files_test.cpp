// Files as users save them, under names as users choose them, and users' files in our folders.

#include "support/text/shell_text.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class UsersFiles : public Program {
 protected:
  static Run find_the_fault(const Command& more = {}) {
    Command arguments = {source("examples/softmax_with_a_fault.cpp"), "--cases", "1000",
                         "--no-standalone"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return fuzz(arguments);
  }

  static void expect_spared(const Command& arguments, const Path& file) {
    const std::string before = read_file(file);
    const CommandResult result = shapefuzz(arguments);
    EXPECT_EQ(result.exit_code, 2) << result.output;
    EXPECT_THAT(result.output, HasSubstr(file.string() + " is not as shapefuzz wrote it"));
    EXPECT_EQ(read_file(file), before);
  }

  // The kernel writes one element too many. Every name needs quoting, for the shell and for make.
  static void expect_odd_paths_to_work(const std::string& extension, const std::string& code) {
    const std::string odd = "a \"b\" 'c' $HOME `d` é#;&";
    const std::string kernel = odd + "/k " + odd + extension;
    write_file(odd + " include/it's é $x.hpp", "\xef\xbb\xbf#define PAST 1\r\n");
    write_file(
        kernel,
        "\xef\xbb\xbf#include <shapefuzz/shapefuzz.hpp>\r\n#include \"it's é $x.hpp\"\r\n" + code);
    const Path out = odd + " out";
    const auto in_shell = [&](const std::string& command) {
      return run_command(
          {"sh", "-c", "PATH=" + shell_text({SHAPEFUZZ_BINARY_DIR "/bin"}) + ":$PATH; " + command},
          {"XDG_CACHE_HOME=" + absolute(Path(odd + " cache")).string()});
    };
    const Run run =
        with_results(in_shell(shell_text({"shapefuzz", "fuzz", kernel, "--cases", "30", "--jobs",
                                          "1", "--seed", "1", "--out", out, "--corpus",
                                          odd + " corpus", "--", "-I" + odd + " include"})),
                     out);
    const Finding& finding = run.only_finding();
    ASSERT_TRUE(finding.failure.site) << run.output;
    EXPECT_TRUE(finding.failure.site->file.ends_with(kernel)) << finding.failure.site->file;
    EXPECT_THAT(run.output, Not(HasSubstr("no standalone")));

    const std::size_t start = run.output.find("shapefuzz replay");
    const std::string printed = run.output.substr(start, run.output.find('\n', start) - start);
    const std::string reproduce =
        shell_text({"cd", out / finding.folder()}) + " && " + finding.reproduce;
    EXPECT_EQ(in_shell(printed).exit_code, 1) << printed;
    EXPECT_EQ(in_shell(reproduce).exit_code, 1);
    if (extension == ".cu") {
      EXPECT_THAT(
          in_shell(shell_text({"sh", out / finding.folder() / "gpu.sh"})).output,
          testing::AnyOf(HasSubstr("The reproducer cannot run"), HasSubstr("ERROR SUMMARY")));
    }
    write_file(odd + " include/it's é $x.hpp", "#define PAST 0\n");
    const CommandResult fixed = in_shell(printed);
    EXPECT_EQ(fixed.exit_code, 0) << fixed.output;
  }
};

TEST_F(UsersFiles, HaveAnyNameForACpuKernel) {
  expect_odd_paths_to_work(
      ".cpp",
      "SHAPEFUZZ_KERNEL(k, \"Neg(x: i8[n] in 0..9) -> y where n > 0\") {\r\n"
      "  for (int i = 0; i < call[\"n\"] + PAST; ++i) call.out<char>(\"y\")[i] = -call.in<char>(\"x\")[i];\r\n}");
}

TEST_F(UsersFiles, HaveAnyNameForACudaKernel) {
  if (!has_backend("cuda")) GTEST_SKIP() << "there is no CUDA toolkit";
  expect_odd_paths_to_work(
      ".cu",
      "__global__ void neg(const char* x, char* y) { y[blockIdx.x] = -x[blockIdx.x]; }\r\n"
      "SHAPEFUZZ_KERNEL(k, \"Neg(x: i8[n] in 0..9) -> y where n > 0\") {\r\n"
      "  neg<<<call[\"n\"] + PAST, 1>>>(call.in<char>(\"x\"), call.out<char>(\"y\"));\r\n}");
}

TEST_F(UsersFiles, ReplayTheSameHoweverACaseIsSaved) {
  const auto replay = [](const std::string& text) {
    write_file("case.json", text);
    return shapefuzz({"replay", "case.json", "--on", source("examples/softmax_with_a_fault.cpp")})
        .output;
  };
  const std::string clean = replay(
      R"({"version": 1, "op": "Softmax", "inputs": [{"dtype": "f32", "shape": [1, 33], "values": 2}]})");
  EXPECT_THAT(clean, HasSubstr("33 of 33 are wrong"));
  EXPECT_EQ(
      replay(
          "\xef\xbb\xbf{\r\n\t\"inputs\": [{\"values\": 2.0, \"shape\": [1.0, 33], \"dtype\": \"f32\"}],\r\n"
          "\t\"op\": \"Softmax\", // A note.\r\n\t\"version\": 1\r\n}\r\n"),
      clean);
}

TEST_F(UsersFiles, AreRefusedIfTheyAskForTooMuch) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("op": "MatMul", "inputs": [{"dtype": "f32", "shape": [4000, 4000], "values": 1},
                                     {"dtype": "f32", "shape": [4000, 4000], "values": 1}])",
       "multiply-adds"},
      {R"("op": "MatMul", "inputs": [{"dtype": "f32", "shape": [1000000, 1], "values": 1},
                                     {"dtype": "f32", "shape": [1, 1000000], "values": 1}])",
       "the output, f32[1000000, 1000000], is above"}};
  for (const auto& [text, message] : cases) {
    write_file("big.json", R"({"version": 1, )" + std::string(text) + "}");
    for (const char* target : {"oracle", "cpu.MatMul"}) {
      const CommandResult result = shapefuzz({"replay", "big.json", "--on", target});
      EXPECT_EQ(result.exit_code, 2);
      EXPECT_THAT(result.output, testing::AllOf(HasSubstr("big.json: "), HasSubstr(message)));
    }
  }
}

TEST_F(UsersFiles, StayInAFindingsFolder) {
  const Path folder = "out" / Path(find_the_fault({"--export", "onnx"}).only_finding().folder());
  const std::array names = {"notes.txt", "report.md", "test_data_set_0/notes.txt"};
  for (const char* name : names) write_file(folder / name, "mine");
  write_file("elsewhere.txt", "mine");
  remove(folder / "log.txt");
  create_symlink(absolute(Path("elsewhere.txt")), folder / "log.txt");
  remove(folder / "case.json");

  EXPECT_THAT(find_the_fault({"--export", "onnx"}).output,
              HasSubstr("left alone: log.txt, report.md"));
  EXPECT_TRUE(exists(folder / "case.json"));
  find_the_fault({"--out", "other"});
  EXPECT_EQ(shapefuzz({"report", "other", "--out", "out"}).exit_code, 1);
  for (const char* name : names) EXPECT_EQ(read_file(folder / name), "mine");
  EXPECT_TRUE(is_symlink(folder / "log.txt"));
  EXPECT_EQ(read_file("elsewhere.txt"), "mine");
}

TEST_F(UsersFiles, AreNotReplacedByFindingsOrReports) {
  const Command search = {"fuzz", "cpu.Add", "--cases", "5", "--jobs", "1"};
  write_file("out/findings.json", R"({"version": 1, "findings": [], "why": "mine"})");
  expect_spared(search, "out/findings.json");
  rename(Path("out"), "mine");
  ASSERT_EQ(shapefuzz(search).exit_code, 0);
  expect_spared({"report", "out", "--out", "mine"}, "mine/findings.json");

  write_file("out/summary.md", "mine");
  expect_spared({"report", "out", "--out", "out"}, "out/summary.md");
  expect_spared({"nightly", "cpu.Add", "--cases", "5"}, "out/summary.md");
  remove(Path("out/summary.md"));
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(shapefuzz({"report", "out", "--out", "out"}).exit_code, 0);
  remove(Path("out/.shapefuzz-files"));
  EXPECT_EQ(shapefuzz({"report", "out", "--out", "out"}).exit_code, 0);
}

}  // namespace
}  // namespace shapefuzz
