"""ci/nightly on a user's repository, night after night."""

import json
import os
import subprocess
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

from support import OVERRUN, ROOT, SOUND, WRONG, Repository, add_kernel, results_in

FIXED = add_kernel("wraps")


class Nights(Repository):
    def command(self, *more):
        options = ["--time", "1", "--jobs", "1", "--no-standalone"]
        options += ["--known", "known"] if Path("known").exists() else []
        return [ROOT / "ci/nightly", "fuzz/kernels.cpp", *options, *more]

    def night(self, *more, status):
        output = self.run_command(*self.command(*more), status=status)
        self.results = results_in("out")
        return output

    def statuses(self):
        listed = self.results["findings"] + self.results.get("fixed", [])
        return [(finding["id"], finding["status"]) for finding in listed]

    def junit_failures(self):
        return int(ET.parse("out/junit.xml").getroot().get("failures"))

    def test_a_fault_appears_stays_is_fixed_and_returns(self):
        self.write_kernels(SOUND, WRONG)
        self.night(status=1)
        name = self.results["findings"][0]["id"]
        self.assertEqual(self.statuses(), [(name, "new")])
        self.assertEqual(self.junit_failures(), 1)

        self.write_kernels("// The lines move.\n", SOUND, WRONG)
        self.night(status=1)
        self.assertEqual(self.statuses(), [(name, "new")])

        self.shapefuzz("accept", name, "--from", "out", "--to", "known")
        self.night(status=0)
        self.assertEqual(self.statuses(), [(name, "known")])
        self.assertEqual(self.junit_failures(), 0)

        self.write_kernels(SOUND, FIXED)
        self.assertIn(f"FIXED {name}", self.night(status=0))
        self.assertEqual(self.statuses(), [(name, "fixed")])
        self.night(status=0)
        self.assertEqual(self.statuses(), [])

        self.write_kernels(SOUND, WRONG)
        self.night(status=1)
        self.assertEqual(self.statuses(), [(name, "regressed")])
        self.assertIn("### Regressed", Path("out/summary.md").read_text())
        self.night(status=1)
        self.assertEqual(self.statuses(), [(name, "regressed")])
        self.shapefuzz("accept", name)
        self.night(status=0)
        self.assertEqual(self.statuses(), [(name, "known")])

    def test_a_known_fault_excuses_no_other(self):
        self.write_kernels(WRONG)
        self.night(status=1)
        self.shapefuzz("accept", self.results["findings"][0]["id"])
        self.write_kernels(add_kernel("wraps", index="i % 16", count="n + (n == 5)"))
        self.night(status=1)
        kinds = {(finding["kind"], finding["status"]) for finding in self.results["findings"]}
        self.assertEqual(kinds, {("wrong-value", "known"), ("memory", "new")})

    def test_our_public_job_refuses_real_libraries(self):
        program = self.scratch / "bin/shapefuzz"
        adapter = self.scratch / "lib/shapefuzz/backends/ggml.so"
        for folder in (program.parent, adapter.parent):
            folder.mkdir(parents=True)
        program.write_text("#!/bin/sh\n")
        program.chmod(0o755)
        job = {"SHAPEFUZZ": str(program), "GITHUB_ACTIONS": "true"}
        job["GITHUB_EVENT_PATH"] = str(self.folder / "event.json")

        def run(is_private, status):
            Path("event.json").write_text(json.dumps({"repository": {"private": is_private}}))
            return self.run_command("ci/nightly", cwd=ROOT, env=os.environ | job, status=status)

        run(is_private=False, status=0)
        adapter.touch()
        self.assertIn("would publish", run(is_private=False, status=2))
        run(is_private=True, status=0)

    def test_checking_nothing_is_not_green(self):
        declines = 'SHAPEFUZZ_KERNEL(idle, "Neg(x: f32[n]) -> y") { call.unsupported("later"); }\n'
        self.write_kernels(SOUND, declines)
        self.assertIn("idle: no case was checked: later", self.night(status=2))
        self.assertEqual(ET.parse("out/junit.xml").getroot().get("errors"), "1")

    def test_regression_cases_run_first(self):
        # No search would guess this value, and no comparison gives it away.
        rare = 'i == 1 && __builtin_bit_cast(unsigned, call.in<float>("a")[0]) * 77u == 0x45a14800u * 77u'
        self.write_kernels(add_kernel("rare", index=f"{rare} ? 0 : i"))
        inputs = [{"dtype": "f32", "shape": [2], "values": values} for values in (5161, [1, 2])]
        Path("fuzz/case.json").write_text(json.dumps({"version": 1, "op": "Add", "inputs": inputs}))
        self.assertIn("1 regression case", self.night("--regressions", "fuzz", status=1))

    def test_the_corpus_carries_over_and_only_its_own_files_are_pruned(self):
        self.write_kernels(SOUND)
        corpus = Path(".shapefuzz/corpus/sound")
        self.night(status=0)
        kept = sorted(corpus.iterdir())
        self.assertGreater(len(kept), 1)
        seconds = self.results["targets"][0]["coverage"][-1]["seconds"]

        copies = [corpus / f"{number:040x}" for number in range(30)]
        for copy in copies:
            copy.write_bytes(kept[0].read_bytes())
        (corpus / "notes").write_text("mine")
        self.night(status=0)
        self.assertLessEqual(sum(copy.exists() for copy in copies), 1)
        self.assertEqual((corpus / "notes").read_text(), "mine")
        self.assertGreater(self.results["targets"][0]["coverage"][-1]["seconds"], seconds + 0.5)

    def test_two_runs_share_a_corpus(self):
        self.write_kernels(SOUND, OVERRUN)
        commands = [self.command("--out", out, "--shard", "0/2") for out in "ab"]
        runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
        self.assertEqual([run.wait() for run in runs], [1, 1])
        self.assertTrue(any(Path(".shapefuzz/corpus/sound").iterdir()))

    def test_two_runs_on_one_folder_keep_both_findings(self):
        self.write_kernels(WRONG, OVERRUN)
        slow = self.command("--only", "wraps")
        slow[slow.index("--time") + 1] = "10000"
        with subprocess.Popen(slow, stdout=subprocess.PIPE, text=True) as run:
            next(line for line in run.stdout if line.startswith("FAIL"))
            self.night("--only", "overruns", status=1)
            run.terminate()
            run.communicate()
        for folder in ("out", ".shapefuzz"):
            found = {finding["target"] for finding in results_in(folder)["findings"]}
            self.assertEqual(found, {"wraps", "overruns"})
            self.assertEqual(list(Path(folder).glob(".shapefuzz-run-*")), [])

    def test_lines_that_never_ran_are_shown(self):
        self.write_kernels(
            SOUND, "void unused(float* y) {\n  *y = 1;\n}\n", OVERRUN.replace("overruns", "dies")
        )
        self.night(status=1)
        (file,) = self.results["line_coverage"]
        self.assertEqual(file["file"], "fuzz/kernels.cpp")
        self.assertEqual([line["line"] for line in file["missed"]], [6, 7, 8])
        self.assertIn("*y = 1;", Path("out/report.html").read_text())
        self.assertEqual(list(Path().glob("*.profraw")), [])


if __name__ == "__main__":
    unittest.main()
