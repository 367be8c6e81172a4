// That report.md can be pasted whole, and that a finding can be reproduced in another place.

#include "support/os/repository.hpp"
#include "support/text/shell_text.hpp"
#include "targets/toolchain/locations.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Report : public Program {
 protected:
  // Returns the folder of the only finding.
  static Path finding_in(Command arguments) {
    arguments.insert(arguments.begin(), {"--cases", "300"});
    return Path("out") / fuzz(arguments).only_finding().folder();
  }

  static std::string block_of(const std::string& report, const std::string& language) {
    const std::size_t start = report.find("```" + language + "\n");
    if (start == std::string::npos) return "";
    const std::size_t first = report.find('\n', start) + 1;
    return report.substr(first, report.find("```", first) - first);
  }

  static CommandResult run_in(const Path& folder, const std::string& command) {
    return run_command(
        {"/bin/sh", "-c",
         fmt::format("PATH={}:$PATH; {} && {}", llvm_program("clang++").parent_path().string(),
                     shell_text({"cd", folder}), command)});
  }

  static std::string scale(const char* stride) {
    return fmt::format(R"(#include "scale.hpp"
void scale(const float* x, long step, float by, float* y, long n) {{
  for (long i = 0; i < n; ++i) y[i] = by * x[i * {}];
}})",
                       stride);
  }

  static void write_project() {
    std::filesystem::create_directories("src");
    write_file("src/scale.hpp", "void scale(const float*, long, float, float*, long);");
    write_file("src/scale.cpp", scale("1"));
    write_file("test.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
#include "scale.hpp"
// This comment has a brace, }, and goes with the reference.
SHAPEFUZZ_REFERENCE(Scale) {
  for (long i = 0; i < call["n"]; ++i) call.out("y")[i] = call.in("x")[i] * call.attr<float>("by");
}
SHAPEFUZZ_KERNEL(scaled, "Scale(x: f32[n] strided, by=2.5) -> y") {
  const float* x = call.in<float>("x");  // This call has a brace too: {
  scale(x, call.stride("x", 0), call.attr<float>("by"), call.out<float>("y"), call["n"]);
})k");
  }
};

TEST_F(Report, HasAnExampleThatNeedsOnlyTheKernel) {
  write_project();
  const std::string here = std::filesystem::current_path();
  const std::string report = read_file(
      finding_in({here + "/test.cpp", "src/scale.cpp", "--", "-I" + here + "/src"}) / "report.md");
  EXPECT_THAT(report, Not(HasSubstr(here)));
  EXPECT_LE(std::ranges::count(report, '\n'), 45) << report;

  const ScratchFolder other;
  std::filesystem::rename("src", other.path() / "src");
  write_file(other.path() / "example.cpp", block_of(report, "cpp"));
  const CommandResult faulty = run_in(other.path(), block_of(report, "sh"));
  EXPECT_EQ(faulty.exit_code, 1) << report;
  EXPECT_THAT(faulty.output, HasSubstr("y[1] is nan, expected"));
  write_file(other.path() / "src/scale.cpp", scale("step"));
  EXPECT_EQ(run_in(other.path(), block_of(report, "sh")).exit_code, 0);
}

TEST_F(Report, AFindingsFolderWorksInAnotherCopyOfTheProject) {
  write_project();
  const Path folder = finding_in({"test.cpp", "src/scale.cpp", "--", "-Isrc"});
  const ScratchFolder copy, sent;
  std::filesystem::rename("src", copy.path() / "src");
  std::filesystem::rename("test.cpp", copy.path() / "test.cpp");
  std::filesystem::rename(folder, sent.path() / "finding");
  const std::string script = shell_text({"sh", sent.path() / "finding/repro.sh"});
  EXPECT_EQ(run_in(sent.path(), script).exit_code, 2);
  EXPECT_EQ(run_in(copy.path(), script).exit_code, 1);

  write_file(copy.path() / "src/scale.cpp", scale("step"));
  std::filesystem::rename(sent.path() / "finding", copy.path() / "finding");
  EXPECT_EQ(run_in("/", shell_text({"sh", copy.path() / "finding/repro.sh"})).exit_code, 0);
}

TEST_F(Report, HasAnExampleWhateverATestCallsItsVariables) {
  write_file("k.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
SHAPEFUZZ_KERNEL(k, "Neg(x: f32[n] in 1e8..2e8) -> y where n == 2") {
  const float *x_data = call.in<float>("x"), actual = -x_data[0];
  for (long i = 0; i < 4/call["n"]; ++i) call.out<float>("y")[i] = actual;
})k");
  EXPECT_THAT(read_file(finding_in({"k.cpp"}) / "report.md"), HasSubstr("It was run, and failed"));
}

TEST_F(Report, ShortensOnlyThePathsThatAreInTheProject) {
  const std::string here = std::filesystem::current_path();
  EXPECT_THAT(
      with_relative_paths({"-I" + here + "/a", "-Ilib" + here, "-DDATA=" + here, here + "2/b"}),
      ElementsAre("-Ia", "-Ilib" + here, "-DDATA=" + here, here + "2/b"));
}

TEST_F(Report, HasTheCaseWhereATestNeedsMoreOfShapefuzz) {
  write_file("k.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
void run(shapefuzz::Call& call) { *call.out<float>("y") = *call.in<float>("x"); }
SHAPEFUZZ_KERNEL(k, "Neg(x: f32[]) -> y") { run(call); })k");
  const std::string report = read_file(finding_in({"k.cpp"}) / "report.md");
  EXPECT_EQ(block_of(report, "cpp"), "");
  write_file("case.json", block_of(report, "json"));
  EXPECT_EQ(block_of(report, "sh"), "shapefuzz replay case.json --on k.cpp\n");
  EXPECT_EQ(shapefuzz({"replay", "case.json", "--on", "k.cpp"}).exit_code, 1);
}

TEST_F(Report, HasAnExampleThatNvccCompiles) {
  if (programs_on_path("nvcc").empty()) GTEST_SKIP() << "no nvcc";
  write_file("k.cu", R"k(#include <shapefuzz/shapefuzz.hpp>
#include <cuda_fp16.h>
__global__ void copy(const half* x, half* y) { y[threadIdx.x] = __habs(x[threadIdx.x]); }
SHAPEFUZZ_KERNEL(k, "Relu(x: f16[2] finite) -> y") {
  copy<<<1, 2>>>(call.in<half>("x"), call.out<half>("y"));
})k");
  const std::string report = read_file(finding_in({"k.cu"}) / "report.md");
  write_file("example.cu", block_of(report, "cpp"));
  const std::string command = block_of(report, "sh");
  const CommandResult built = run_in(".", command.substr(0, command.find("&&")));
  EXPECT_EQ(built.exit_code, 0) << built.output << report;
}

TEST_F(Report, SaysWhenTheReferenceIsWhatCrashed) {
  write_file("k.cpp", R"k(#include <shapefuzz/shapefuzz.hpp>
SHAPEFUZZ_KERNEL(k, "Copy(x: f32[1]) -> y") { *call.out<float>("y") = *call.in<float>("x"); }
SHAPEFUZZ_REFERENCE_KERNEL(Copy) { *call.out<float>("y") = call.in<float>("x")[1]; })k");
  const Run run = fuzz({"k.cpp", "--cases", "20"});
  EXPECT_THAT(run.only_finding().failure.message, testing::StartsWith("in the reference kernel: "));
  EXPECT_THAT(read_file(Path("out") / run.only_finding().folder() / "report.md"),
              testing::StartsWith("# The reference of `k` accesses memory"));
}

}  // namespace
}  // namespace shapefuzz
