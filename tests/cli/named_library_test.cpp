// The library that is named is the one that runs, whatever the loader's variables say.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class NamedLibrary : public Program {
 protected:
  ~NamedLibrary() override {
    unsetenv("LD_LIBRARY_PATH");
    unsetenv("LD_PRELOAD");
  }

  static void build_library(const Path& folder, const std::string& sign) {
    write_file(folder / "sign.c", "float sign(void) { return " + sign + "; }");
    const CommandResult built =
        run_command({"clang-19", "-shared", "-fPIC", folder / "sign.c", "-Wl,-soname,libsign.so",
                     "-o", folder / "libsign.so"});
    ASSERT_EQ(built.exit_code, 0) << built.output;
  }
};

TEST_F(NamedLibrary, RunsInTheSearchAndInTheReproducer) {
  build_library("right", "-1");
  build_library("wrong", "1");
  write_file("k.cpp", R"cpp(#include <shapefuzz/shapefuzz.hpp>
                            extern "C" float sign();
                            SHAPEFUZZ_KERNEL(neg, "Neg(x: f32[1] in 1..2) -> y") {
                              call.out<float>("y")[0] = sign() * call.in<float>("x")[0];
                            }
  )cpp");
  setenv("LD_LIBRARY_PATH", "right", 1);
  setenv("LD_PRELOAD", "right/libsign.so", 1);
  const Run run = fuzz({"k.cpp", "wrong/libsign.so", "--cases", "20"});
  ASSERT_EQ(run.exit_code, 1) << run.output;
  const Path folder = "out" / Path(run.only_finding().folder());
  EXPECT_TRUE(exists(folder / "repro.cpp")) << run.output;
  EXPECT_EQ(run_command({"/bin/sh", folder / "repro.sh"}).exit_code, 1);
}

TEST_F(NamedLibrary, IsTheOneThatAnAdapterWasBuiltWith) {
  if (!has_backend("ggml")) GTEST_SKIP() << "ggml is not built";
  build_library("other", "1");
  std::filesystem::rename("other/libsign.so", "other/libggml-cpu.so.0");
  setenv("LD_LIBRARY_PATH", "other", 1);
  const Run run = fuzz({"ggml.Neg", "--cases", "5", "--no-standalone"});
  ASSERT_EQ(run.targets.size(), 1) << run.output;
  EXPECT_EQ(run.targets.front().error, "");
}

}  // namespace
}  // namespace shapefuzz
