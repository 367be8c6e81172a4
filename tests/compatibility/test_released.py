"""What the released version (commit efb8267) wrote still means the same.

That version wrote every file in released/, as record.py shows. The one edit is that the folder it
ran in was cut from the paths in findings.json.
"""

import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, PROGRAM, Repository, results_in

HERE = Path(__file__).resolve().parent
RELEASED = HERE / "released"
FINDINGS = results_in(RELEASED / "run")["findings"]
CASES = sorted(RELEASED.glob("*/findings/*/case.json"))
CORPUS = sorted(RELEASED.glob("state/corpus/*/*"))
DTYPES = {"f16", "bf16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "bool"}
HAS_CUDA = not json.loads((BUILD / "lib/shapefuzz/backends/cuda.json").read_text())["unavailable"]
# The fixtures were written with seed 1, so this search meets other cases.
SEARCH = ["--seed", "2", "--jobs", "1", "--no-standalone"]
KNOWING = ["fuzz", "kernels.cpp", *SEARCH, "--known", "run/findings.json"]


def statuses(findings):
    return {finding["id"]: finding["status"] for finding in findings}


class Released(Repository):
    """Each test has its own copy of the kernels and of the released folders."""

    maxDiff = None

    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
        for source in ("kernels.cpp", "nightly.cpp", "schedule.cu"):
            shutil.copy(HERE / source, ".")


class Cases(Released):
    def check_replays(self, folder, source):
        for finding in results_in(folder)["findings"]:
            with self.subTest(finding["id"]):
                case, target = Path(folder, finding["case"]), finding["target"]
                output = self.shapefuzz("replay", case, "--on", source, "--only", target, status=1)
                self.assertRegex(output, rf"FAIL {target} +{finding['kind']} ")
                self.assertIn(finding["message"], output)

    def test_the_fixtures_have_every_dtype_and_optional_key(self):
        text = "".join(case.read_text() for case in CASES)
        self.assertEqual(set(re.findall(r'"dtype": "(\w+)"', text)), DTYPES)
        for key in ("axis", "strides", "offset", "variants", "in_place", "earlier", "schedule"):
            self.assertIn(f'"{key}":', text)

    def test_each_fails_as_it_did(self):
        self.check_replays("run", "kernels.cpp")

    @unittest.skipUnless(HAS_CUDA, "the CUDA simulator is not built")
    def test_a_schedule_orders_the_blocks_as_it_did(self):
        self.check_replays("cuda", "schedule.cu")

    def test_the_oracle_agrees_with_their_outputs(self):
        output = self.shapefuzz("replay", *CASES, "--on", "oracle")
        self.assertIn(f"{len(CASES)} passed, 0 failed, 0 skipped", output)


class Findings(Released):
    def first_new_failure(self, target):
        """Gives its kind, with the fault moved. Stopping there saves shrinking it."""
        options = ["--only", target, "--cases", "600", "--out", target, "--", "-DMOVED"]
        with subprocess.Popen([PROGRAM, *KNOWING, *options], stdout=subprocess.PIPE) as search:
            for line in search.stdout:
                if found := re.match(rb"FOUND \S+ ([\w-]+):", line):
                    search.terminate()
                    return found[1].decode()
        # Status 0 is a search that ran to its end and excused all that it met.
        self.assertEqual(search.returncode, 0, target)
        return None

    def test_the_fixtures_have_a_rule_for_every_dtype(self):
        rules = {finding["rule"] for finding in FINDINGS}
        self.assertLessEqual({f"dtype is {dtype}" for dtype in DTYPES}, rules)

    def test_they_excuse_the_same_faults(self):
        self.shapefuzz(*KNOWING, "--cases", "100")
        found = results_in("out")["findings"]
        self.assertEqual(statuses(found), {finding["id"]: "known" for finding in FINDINGS})

    def test_they_do_not_excuse_a_fault_outside_the_rule(self):
        not_reported = [
            f"{finding['target']}: {finding['rule']}"
            for finding in FINDINGS
            if finding["rule"] and self.first_new_failure(finding["target"]) != finding["kind"]
        ]
        self.assertEqual(not_reported, [])

    def test_a_report_keeps_each_with_its_rule(self):
        self.shapefuzz("report", "run", "--out", "report", status=1)
        kept = {finding["id"]: finding for finding in results_in("report")["findings"]}
        self.assertCountEqual(kept, statuses(FINDINGS))
        # The first findings get a section each, and the rest a line in a list.
        sections = re.split(r"\n(?:###|-) ", Path("report/summary.md").read_text())
        for finding in FINDINGS:
            with self.subTest(finding["id"]):
                for key in ("target", "kind", "message", "rule"):
                    self.assertEqual(kept[finding["id"]][key], finding[key])
                self.assertTrue(Path("report", kept[finding["id"]]["case"]).exists())
                [section] = [text for text in sections if f"`{finding['id']}`" in text]
                if finding["rule"]:
                    self.assertRegex(section, rf"when +`?{re.escape(finding['rule'])}(`|\n)")


class NightlyState(Released):
    def setUp(self):
        super().setUp()
        state = results_in("state")
        [self.open_id], [self.fixed_id] = statuses(state["findings"]), statuses(state["fixed"])

    def night(self, *flags, state="state"):
        options = ["--cases", "100", *SEARCH, "--state", state, "--out", f"{state}.out"]
        return self.shapefuzz("nightly", "nightly.cpp", *options, *flags, status=1)

    def test_findings_keep_their_ids(self):
        self.night()
        state = results_in("state")
        self.assertEqual(list(statuses(state["findings"])), [self.open_id])
        self.assertEqual(statuses(state["fixed_earlier"]), {self.fixed_id: "fixed"})

    def test_a_fixed_fault_that_comes_back_has_regressed(self):
        self.night("--", "-DFIRST_NIGHT")
        self.assertEqual(statuses(results_in("state")["findings"])[self.fixed_id], "regressed")

    def test_the_corpus_is_searched_from_and_kept(self):
        for name in ("bare", "bare_again"):
            shutil.copytree("state", name, ignore=shutil.ignore_patterns("corpus"))

        def elements_checked(state):
            self.night(state=state)
            return [target["elements"] for target in results_in(f"{state}.out")["targets"]]

        # A seed repeats a search, so only the corpus can make one differ.
        without_corpus = elements_checked("bare")
        self.assertEqual(elements_checked("bare_again"), without_corpus)
        self.assertNotEqual(elements_checked("state"), without_corpus)
        self.assertTrue(any(file.relative_to(RELEASED).exists() for file in CORPUS))

    def test_each_corpus_file_is_a_valid_case(self):
        self.assertEqual(len(CORPUS), 8)
        for file in CORPUS:
            with self.subTest(file.name):
                options = ["--only", file.parent.name, "--no-standalone", "--", "-DREFUSE"]
                output = self.shapefuzz("minimize", file, "--on", "nightly.cpp", *options, status=1)
                self.assertRegex(output, rf"FAIL {file.parent.name} +rejected-valid ")


if __name__ == "__main__":
    unittest.main()
