"""build.sh under OSS-Fuzz's variables, and its programs as OSS-Fuzz checks and reads them."""

import os
import re
import shutil
import unittest
import zipfile
from pathlib import Path

from support import BUILD, OVERRUN, ROOT, WRONG, Repository, add_kernel, give_up, require

require(["clang++-19", "objdump"], ["clusterfuzz"])
LIBCXX = ROOT / ".deps/libcxx"
if not LIBCXX.exists():
    give_up("libc++ missing: run ./dev tools")

from clusterfuzz._internal.crash_analysis.crash_comparer import CrashComparer
from clusterfuzz.stacktraces import StackParser

COMMON = "-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
# OSS-Fuzz's image has libc++ where clang looks for it. Here another version may be there.
WITH_LIBCXX = (
    f"-stdlib=libc++ -nostdinc++ -isystem{LIBCXX}/include/c++/v1 -L{LIBCXX}/lib "
    f"-Wl,--disable-new-dtags,-rpath,{LIBCXX}/lib -Qunused-arguments"
)
CHECKS = (
    "array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size,return,"
    "returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr"
)
FLAGS = {
    "address": "-fsanitize=address -fsanitize-address-use-after-scope -fsanitize=fuzzer-no-link",
    "undefined": f"-fsanitize={CHECKS} -fno-sanitize-recover={CHECKS} -fsanitize=fuzzer-no-link",
    "coverage": "-fprofile-instr-generate -fcoverage-mapping -pthread -Wl,--no-as-needed -Wl,-ldl "
    "-Wl,-lm -Wno-unused-command-line-argument",
}
ALSO_WRONG = add_kernel("wraps_too", index="i % 8")
TRUNCATES = """SHAPEFUZZ_KERNEL(truncates, "Floor(x: f32[n] in 0..1e30) -> y") {
  for (long i = 0; i < call["n"]; ++i) call.out<float>("y")[i] = (int)call.in<float>("x")[i];
}
"""


class OssFuzz(Repository):
    def build(self, script, sanitizer, project=None):
        """Returns the folder of programs, which has been moved as OSS-Fuzz moves it."""
        sources, out = self.scratch / "src", self.scratch / f"built-{sanitizer}"
        sources.mkdir(exist_ok=True)
        out.mkdir()
        for name, folder in (("shapefuzz", ROOT), ("project", project)):
            if folder and not (sources / name).exists():
                (sources / name).symlink_to(folder)
        flags = f"{COMMON} {FLAGS[sanitizer]}"
        variables = {
            "SRC": str(sources),
            "OUT": str(out),
            # Kept, since the engine is the same in every build.
            "WORK": str(BUILD / "tests/ci/work"),
            "SANITIZER": sanitizer,
            "CC": "clang-19",
            "CXX": "clang++-19",
            "CFLAGS": flags,
            "CXXFLAGS": f"{flags} {WITH_LIBCXX}",
            # Debian's libFuzzer needs libstdc++, where OSS-Fuzz's has a C++ library of its own.
            "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer -lc++ -l:libstdc++.so.6",
        }
        self.run_command("bash", "-eu", script, env=os.environ | variables)
        return out.rename(self.scratch / f"moved-{sanitizer}")

    def build_users(self, sanitizer):
        if not Path("third_party").exists():
            Path("third_party").mkdir()
            Path("third_party/shapefuzz").symlink_to(ROOT)
        return self.build(ROOT / "ci/template/.clusterfuzzlite/build.sh", sanitizer, self.folder)

    def check_build(self, program, sanitizer):
        self.assertRegex(program.name, r"^[\w-]+$")
        output = self.run_command(program, "-seed=1337", "-runs=4")
        self.assertIn("Done 4 runs", output)
        if sanitizer != "coverage":
            self.assertNotIn("no interesting inputs", output)
            self.assertGreaterEqual(int(re.search(r"counters\): +(\d+)", output)[1]), 100)
        self.assertIn("max_len", Path(f"{program}.options").read_text())
        seeds = self.scratch / "seeds" / sanitizer / program.name
        with zipfile.ZipFile(f"{program}_seed_corpus.zip") as archive:
            archive.extractall(seeds)
        self.run_command(program, seeds, "-runs=300", "-rss_limit_mb=2560", "-timeout=25")

    def check_sanitizer(self, program, sanitizer):
        code = self.run_command("objdump", "-d", program)
        calls = {
            name: len(re.findall(rf"callq?\s+\w+\s+<__{name}", code))
            for name in ("asan", "ubsan", "msan")
        }
        self.assertLessEqual(calls["msan"], 3)
        if sanitizer == "address":
            self.assertGreaterEqual(calls["asan"], 1000)
            self.assertLessEqual(calls["ubsan"], 200)
        else:
            self.assertEqual(calls["asan"], 0)
            self.assertGreaterEqual(calls["ubsan"], 168)

    def test_our_own_targets(self):
        bundled = [
            line.split()[0]
            for line in self.shapefuzz("list", "c*").splitlines()
            if "unavailable" not in line
        ]
        for sanitizer in FLAGS:
            with self.subTest(sanitizer):
                out = self.build(ROOT / ".clusterfuzzlite/build.sh", sanitizer)
                programs = sorted(
                    file for file in out.rglob("*") if file.is_file() and os.access(file, os.X_OK)
                )
                wanted = [
                    name for name in bundled if name.startswith("cpu") or sanitizer == "address"
                ]
                self.assertEqual(
                    [file.name for file in programs], [name.replace(".", "_") for name in wanted]
                )
                for program in programs:
                    self.check_build(program, sanitizer)
                if sanitizer == "coverage":
                    self.assertTrue(Path("default.profraw").stat().st_size)
                else:
                    self.check_sanitizer(programs[0], sanitizer)
                    self.check_sanitizer(programs[-1], sanitizer)
                shutil.rmtree(out)

    def crash_of(self, program, seed=1):
        output = self.run_command(program, f"-seed={seed}", "-runs=100000", status=None)
        return StackParser(symbolized=True, detect_ooms_and_hangs=True).parse(output)

    def test_clusterfuzz_keeps_wrong_values_apart(self):
        self.write_kernels(WRONG, ALSO_WRONG, OVERRUN)
        out = self.build_users("address")
        self.check_sanitizer(out / "wraps", "address")
        first, again, other = (
            self.crash_of(out / name, seed)
            for name, seed in (("wraps", 1), ("wraps", 2), ("wraps_too", 1))
        )
        self.assertEqual(first.crash_type, "ASSERT")
        self.assertEqual(first.crash_state, again.crash_state)
        self.assertFalse(CrashComparer(first.crash_state, other.crash_state).is_similar())
        self.assertIn("overruns", self.crash_of(out / "overruns").crash_state)

        artifact = max(Path().glob("crash-*"), key=lambda file: file.stat().st_mtime_ns)
        output = self.shapefuzz(
            "minimize",
            artifact,
            "--on",
            "fuzz/kernels.cpp",
            "--only",
            "overruns",
            "--no-standalone",
            status=1,
        )
        self.assertIn("FAIL overruns  memory", output)

        # Once it is known, a target goes past it.
        shutil.copy("out/findings.json", out / "overruns.known.json")
        self.assertIn("Done 3000 runs", self.run_command(out / "overruns", "-seed=1", "-runs=3000"))

    def test_undefined_has_the_checks_that_oss_fuzz_lacks(self):
        self.write_kernels(TRUNCATES)
        program = self.build_users("undefined") / "truncates"
        self.check_sanitizer(program, "undefined")
        output = self.run_command(program, "-seed=1", "-runs=100000", status=None)
        self.assertIn("outside the range of representable values", output)


if __name__ == "__main__":
    unittest.main()
