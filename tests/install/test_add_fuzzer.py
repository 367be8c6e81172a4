"""shapefuzz_add_fuzzer() on a project that is harder than the sample, and with wrong arguments."""

import os
import unittest
from pathlib import Path
from unittest.mock import patch

from installation import HAS_CUDA, User
from support import ROOT, SOUND

PROJECT = Path(__file__).resolve().parent / "project"
# The project uses OpenMP, and ./dev unpacks LLVM's, which Debian may have no room for.
OPENMP = {
    "CPLUS_INCLUDE_PATH": f"{ROOT}/.deps/libomp/lib/clang/19/include",
    "LIBRARY_PATH": f"{ROOT}/.deps/libomp/lib",
    "LD_LIBRARY_PATH": f"{ROOT}/.deps/libomp/lib",
}
NEGATION = """#include <shapefuzz/shapefuzz.hpp>
extern "C" float negate(float);
SHAPEFUZZ_KERNEL(k, "Neg(x: f32[1]) -> y") { *call.out<float>("y") = negate(*call.in<float>("x")); }
"""


class AddFuzzer(User):
    def setUp(self):
        super().setUp()
        self.prefix = f"-DCMAKE_PREFIX_PATH={self.install()}"

    def configure(self, lines, status=0):
        (self.work / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(p C)\nenable_testing()\n"
            f"find_package(shapefuzz REQUIRED)\n{lines}\n"
        )
        output = self.run_command(
            "cmake", "-GNinja", self.prefix, ".", cwd=self.work, status=status
        )
        return " ".join(output.split())

    @patch.dict(os.environ, OPENMP)
    def test_every_file_gets_its_own_flags(self):
        cuda = [f"-DWITH_CUDA={HAS_CUDA}", f"-DEXAMPLES={ROOT}/examples"]
        output = self.build(PROJECT, self.work, self.prefix, "-DSPARE=0", *cuda)
        self.assertIn("leaving out -fno-tree-loop-distribute-patterns", output)
        self.assertIn("1 tests failed", self.ctest(self.work, status=8))
        found = self.check_finding(self.work / "fuzz/fuzz_add.out", "memory", "libs/add.cpp")
        self.assertTrue((found / "repro.cpp").exists())

        self.build(PROJECT, self.work, "-DSPARE=1")
        self.assertIn(f"0 tests failed out of {1 + HAS_CUDA}", self.ctest(self.work))

    def test_a_library_is_also_tested_as_it_was_built(self):
        (self.work / "negate.c").write_text(
            "float negate(float x) {\n#ifdef __clang__\nreturn -x;\n#else\nreturn x;\n#endif\n}\n"
        )
        (self.work / "k.cpp").write_text(NEGATION)
        with patch.dict(os.environ, CC="gcc"):
            self.configure(
                "add_library(negate SHARED negate.c)\n"
                "shapefuzz_add_fuzzer(f SOURCES k.cpp LIBRARIES negate AS_BUILT CASES 200)"
            )
        self.run_command("ninja", cwd=self.work)
        output = self.ctest(self.work, status=8)
        self.assertIn("1 tests failed out of 2", output)
        self.assertIn("f.as_built (Failed)", output)

    def test_sources_for_another_cpu_are_cross_compiled(self):
        (self.work / "k.cpp").write_text("#include <arm_neon.h>\n" + NEGATION)
        for instruction, status in (("fabs", 8), ("fneg", 0)):
            (self.work / "negate.S").write_text(
                f".globl negate\nnegate: {instruction} s0, s0\nret\n"
            )
            self.configure(
                "shapefuzz_add_fuzzer(f SOURCES k.cpp negate.S CASES 200 OPTIONS --target aarch64)"
            )
            self.run_command("ninja", cwd=self.work)
            self.ctest(self.work, status=status)
        self.run_command(self.work / "f", "--cases", "10", cwd=self.work)

    def test_the_product_is_built_as_before(self):
        commands = []
        for with_fuzzers in ("OFF", "ON"):
            options = ["-GNinja", self.prefix, f"-DWITH_FUZZERS={with_fuzzers}"]
            self.run_command("cmake", "-S", PROJECT, "-B", self.work, *options)
            commands.append(self.run_command("ninja", "-C", self.work, "-t", "commands", "add"))
        self.assertIn("one.c", commands[0])
        self.assertEqual(*commands)

    def test_a_wrong_call_says_how_to_write_it(self):
        self.write_kernels(SOUND, file=self.work / "k.cpp")
        for arguments, problem in {
            "f": "name the files",
            "NAME f SOURCES k.cpp": "the fuzzer's name comes first",
            "f SOURCES k.cpp LINK m": "'LINK' is neither a keyword nor a source file",
            "f SOURCES k.cpp LIBRARIES absent": "'absent' is neither a keyword nor one of",
            "f SOURCES k.cpp TIME": "TIME needs a value",
        }.items():
            with self.subTest(arguments):
                output = self.configure(f"shapefuzz_add_fuzzer({arguments})", status=1)
                self.assertIn(problem, output)
                self.assertIn("shapefuzz_add_fuzzer(<name> SOURCES", output)

    def test_a_mistake_in_a_kernel_fails_the_build(self):
        self.write_kernels(SOUND.replace("Add(", "Ad("), file=self.work / "k.cpp")
        self.configure("shapefuzz_add_fuzzer(f SOURCES k.cpp)")
        self.assertIn("k.cpp:2:", self.run_command("ninja", "-C", self.work, status=1))
        self.write_kernels(SOUND, file=self.work / "k.cpp")
        self.run_command("ninja", "-C", self.work)
        self.assertIn("no work to do", self.run_command("ninja", "-C", self.work))

    def test_googletest_links_with_gcc(self):
        checks = "#include <shapefuzz/gtest.hpp>\nSHAPEFUZZ_PROPERTY(sound)\n"
        self.write_kernels(SOUND.replace(" + ", " - "), checks, file=self.work / "k.cpp")
        self.configure(
            "find_package(GTest REQUIRED)\nadd_executable(suite k.cpp)\n"
            "target_link_libraries(suite PRIVATE shapefuzz::gtest GTest::gtest_main)"
        )
        self.run_command("ninja", "-C", self.work)
        self.assertIn('"op": "Add"', self.run_command(self.work / "suite", status=1))


if __name__ == "__main__":
    unittest.main()
