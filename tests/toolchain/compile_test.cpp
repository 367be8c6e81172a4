#include "targets/toolchain/build.hpp"
#include "tests/toolchain/workspace.hpp"

namespace shapefuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Compile = Workspace;

TEST_F(Compile, OnlyTheTracedCopyReportsComparisons) {
  write_file("kernel.cpp", entry("return one == 4242;"));
  const Module module = compile({"kernel.cpp"});
  EXPECT_EQ(run(module.library), "0");
  EXPECT_THAT(run(module.traced_library), HasSubstr("compared with 4242; "));
}

TEST_F(Compile, OverrunIsReportedWithAbsolutePathAndLine) {
  EXPECT_THAT(compile_and_run("int* data = new int[1];\n" + entry("return data[one];")),
              AllOf(HasSubstr("heap-buffer-overflow"), HasSubstr(folder_ / "kernel.cpp:2")));
}

TEST_F(Compile, UndefinedBehaviourStopsTheKernel) {
  EXPECT_THAT(compile_and_run(entry("int sum = 2147483647 + one; return 1 / (sum - sum);")),
              AllOf(HasSubstr("signed integer overflow"), Not(HasSubstr("division by zero"))));
  EXPECT_THAT(compile_and_run(entry("return one * 1e30f;")), HasSubstr("outside the range"));
}

TEST_F(Compile, FloatsMayBeDividedByZero) {
  EXPECT_EQ(compile_and_run(entry("return 1.0f / (one - 1) > 1e38f;")), "1");
}

TEST_F(Compile, UnsetVariablesHoldAPattern) {
  EXPECT_EQ(compile_and_run(entry("unsigned char unset; return unset;")), "170");
}

TEST_F(Compile, CAndCppFilesLinkTogetherEachWithItsStandard) {
  write_file("a/part.c", "int part(void) { int class = __STDC_VERSION__ / 100; return class; }");
  write_file("part.cpp",
             "extern \"C\" int part();" + entry("return part() + (__cplusplus < 202002);"));
  const Module module = compile({"a/part.c", "part.cpp", "./part.cpp"}, {"-std=c99", "-std=c++17"});
  EXPECT_EQ(run(module.library), "2000");
}

TEST_F(Compile, CppFilesHaveAnyOfTheUsualEndings) {
  write_file("one.C", "int first() { return true; }");
  write_file("two.c++", "int second() { return 2; }");
  write_file("MAIN.CPP", "int first(), second();" + entry("return first() + second();"));
  EXPECT_EQ(run(compile({"one.C", "two.c++", "MAIN.CPP"}).library), "3");
}

TEST_F(Compile, UsersFlagsComeAfterOurs) {
  write_file("my headers/value.h", "#ifndef __OPTIMIZE__\nconstexpr int value = BASE + 1;\n#endif");
  EXPECT_EQ(compile_and_run("#include <value.h>\n" + entry("return value;"),
                            {"-I", "my headers", "-DBASE=6", "-O0"}),
            "7");
}

TEST_F(Compile, PrebuiltCodeIsLinkedAndFoundAgainWhenLoaded) {
  write_file("lib/part.cpp", "int part() { return 5; }");
  const std::string clang = Toolchain().clang;
  run_command({clang, "-fPIC", "-c", "lib/part.cpp", "-o", "lib/part.o"});
  run_command({clang, "-shared", "lib/part.o", "-Wl,-soname,libpart.so", "-o", "lib/libpart.so"});
  for (const Flags& flags : {Flags{"lib/part.o"}, {"lib/libpart.so"}, {"-Llib", "-l", "part"}}) {
    EXPECT_EQ(compile_and_run("int part();" + entry("return part();"), flags), "5") << flags[0];
  }
}

TEST_F(Compile, MainAndUnreachedUndefinedFunctionsDoNoHarm) {
  EXPECT_EQ(compile_and_run("int absent(); int main() { return absent(); }" +
                            entry("return one == 1 ? 3 : absent();")),
            "3");
}

#ifdef __x86_64__
TEST_F(Compile, IntrinsicsNeedNoFlagUnlessTheUserNamesACpu) {
  const std::string source = "#include <smmintrin.h>\n" +
                             entry("return _mm_cvtsi128_si32(_mm_abs_epi32(_mm_set1_epi32(-9)));");
  EXPECT_EQ(compile_and_run(source), "9");
  EXPECT_THAT([&] { compile_and_run(source, {"-msse2"}); }, fails_with("requires target feature"));
}

// The square's last bit is lost unless the product is fused with the difference.
TEST_F(Compile, ProductsAreFusedOnlyIfTheUsersFlagsWouldFuseThem) {
  const std::string source =
      entry("const float x = one + 0x1p-12F; return x * x - (1 + 0x1p-11F) != 0;");
  EXPECT_EQ(compile_and_run(source), "0");
  if (__builtin_cpu_supports("fma")) EXPECT_EQ(compile_and_run(source, {"-mfma"}), "1");
}
#endif

TEST_F(Compile, FailuresCarryTheToolsOwnOutput) {
  EXPECT_THAT([&] { compile_and_run("\nint x = y;"); },
              fails_with("kernel.cpp:2:9: error: use of undeclared identifier 'y'"));
  EXPECT_THAT([&] { compile_and_run("", {"-lnowhere"}); }, fails_with("library -lnowhere"));
}

TEST_F(Compile, MistakenArgumentsAreNamed) {
  EXPECT_THAT([&] { compile({"absent.cpp"}); }, fails_with("absent.cpp: there is no such file"));
  EXPECT_THAT([&] { compile({"kernel.h"}); }, fails_with("kernel.h: expected a .cpp"));
  EXPECT_THAT([&] { compile({}, {"-I"}); }, fails_with("-I needs a value"));
}

TEST_F(Compile, CudaFileLinksWithCppAndItsDeviceCodeGetsTheFlags) {
  if (Toolchain().cuda_root.empty()) GTEST_SKIP() << "there is no CUDA toolkit";
  write_file("kernel.cu", R"(
      __global__ void store(int* place) { *place = VALUE; }
      int launch() {
        int *place, result;
        cudaMalloc(&place, sizeof(int));
        store<<<1, 1>>>(place);
        cudaMemcpy(&result, place, sizeof(int), cudaMemcpyDeviceToHost);
        cudaFree(place);
        return result;
      })");
  write_file("entry.cpp", "int launch();" + entry("return launch();"));
  EXPECT_EQ(run(compile({"entry.cpp", "kernel.cu"}, {"-DVALUE=6", "-lm", "-O2"}).library), "6");
}

TEST_F(Compile, CudaFileWithoutAToolkitGetsTheRemedy) {
  write_file("kernel.cu", "");
  const Toolchain toolchain = {.installation = installation_, .cuda_root = ""};
  EXPECT_THAT([&] { build_module(toolchain, "cache", sort_arguments({"kernel.cu"}, {})); },
              fails_with("Install the CUDA toolkit"));
}

TEST(SourceFile, IsToldFromTargetsAndCases) {
  for (const char* name : {"a.cpp", "a.cc", "a.cxx", "a.c", "a.cu", "a.o", "a.a", "a.so.1.2"}) {
    EXPECT_TRUE(is_source_file(name)) << name;
  }
  for (const char* name : {"cpu.Add", "cpu.*", "case.json", "cu", "a.1", "."}) {
    EXPECT_FALSE(is_source_file(name)) << name;
  }
}

}  // namespace
}  // namespace shapefuzz
