// The warning that a kernel gives no coverage.

#include <regex>

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class CoverageWarning : public Program {
 protected:
  CoverageWarning() {
    write_file("prebuilt.c", R"(
      void negate(const float* x, float* y, long n) { for (long i = 0; i < n; ++i) y[i] = -x[i]; }
      void transpose(const float* x, float* y, long rows, long cols) {
        for (long i = 0; i < rows * cols; ++i) y[i % cols * rows + i / cols] = x[i];
      }
      void relu(const float* x, float* y, long n) {
        for (long i = 0; i < n; ++i) y[i] = x[i] < 0 ? 0 : x[i];
      }
      void copy(const float* x, float* y, long n) { for (long i = 0; i < n; ++i) y[i] = x[i]; }
      int is_ready(void) { return 1; })");
    const std::string clang = "clang-" + std::to_string(__clang_major__);
    run_command({clang, "-fPIC", "-c", "prebuilt.c"});
    run_command({clang, "-shared", "prebuilt.o", "-o", "libprebuilt.so"});
  }

  static std::vector<std::string> warned_of(
      const Command& more, const std::string& file = source("tests/cli/kernels/wrappers.cpp")) {
    Command arguments = {file, "--cases", "20"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const Run run = fuzz(arguments);
    EXPECT_EQ(run.exit_code, 0) << run.output;
    const std::regex warning(
        "warning: (\\w+) gives no coverage.*\n.*\n.*source files in its place");
    return {std::sregex_token_iterator(run.output.begin(), run.output.end(), warning, 1), {}};
  }
};

TEST_F(CoverageWarning, NamesTheKernelsThatOnlyCallPrebuiltCode) {
  for (const Command& library : {Command{"prebuilt.o"}, Command{"--", "-L.", "-lprebuilt"},
                                 Command{"prebuilt.o", "--compiler", "gcc"}}) {
    Command arguments = {"--only", "wraps_*", "--only", "own_*"};
    arguments.insert(arguments.end(), library.begin(), library.end());
    EXPECT_THAT(warned_of(arguments),
                ElementsAre("wraps_one_call", "wraps_each_row", "wraps_with_ceremony",
                            "wraps_a_choice", "wraps_a_move"));
  }
}

TEST_F(CoverageWarning, NamesAPrebuiltCopyWhereTheModuleHasNoMemcpy) {
  write_file("copies.cpp", R"cpp(#include <shapefuzz/shapefuzz.hpp>
                                 extern "C" void copy(const float* x, float* y, long n);
                                 SHAPEFUZZ_KERNEL(copies, "Reshape(x: f32[n], shape=[n], allowzero=1) -> y") {
                                   copy(call.in<float>("x"), call.out<float>("y"), call["n"]);
                                 })cpp");
  EXPECT_THAT(warned_of({"prebuilt.o"}, "copies.cpp"), ElementsAre("copies"));
}

TEST_F(CoverageWarning, EndsOnceTheSourceIsGivenUnlessALibraryIsOpenedAtRunTime) {
  EXPECT_THAT(warned_of({"prebuilt.c", "--", "-lm"}), ElementsAre("opens_at_run_time"));
}

}  // namespace
}  // namespace shapefuzz
