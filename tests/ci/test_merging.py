"""`shapefuzz report` on shards."""

import shutil
import unittest
from pathlib import Path

from shards import write_shards
from support import ROOT, Repository, results_in


class Merging(Repository):
    def test_merging_again_changes_nothing(self):
        shards = write_shards(".", 4, targets=3)
        self.shapefuzz("report", *shards, "--out", "once", status=1)
        self.assertEqual([target["cases"] for target in results_in("once")["targets"]], 3 * [40])
        self.assertEqual(len(results_in("once")["findings"]), 12)
        self.shapefuzz("report", shards[2], "once", *shards, "--out", "twice", status=1)
        self.shapefuzz("report", "twice", "twice", "--out", "twice", status=1)
        for name in ("findings.json", "report.html", "findings.sarif", "junit.xml", "summary.md"):
            self.assertEqual(Path("once", name).read_text(), Path("twice", name).read_text())

    def test_a_lost_shard_is_named(self):
        shards = write_shards(".", 3, targets=1)
        shutil.rmtree(shards[1])
        self.shapefuzz("report", *shards, "--out", "out", status=1)
        for name in ("report.html", "findings.sarif", "junit.xml", "summary.md"):
            self.assertIn("shard 1/3 is lost", Path("out", name).read_text())
        self.assertIn("no findings.json", self.shapefuzz("report", shards[1], status=2))

    def test_what_one_shard_pruned_stays_out_of_the_corpus(self):
        shards = write_shards(".", 3, targets=1)
        kept, pruned, first, second = (digit * 40 for digit in "abcd")
        for folder, names in (
            ("state", [kept, pruned, "notes"]),
            (shards[0], [kept, first]),
            (shards[1], [kept, pruned, second]),
        ):
            Path(folder, "corpus/k").mkdir(parents=True)
            for name in names:
                Path(folder, "corpus/k", name).touch()
        self.run_command(ROOT / "ci/merge", "out", "state", *shards, status=1)
        left = {file.name for file in Path("state/corpus/k").iterdir()}
        self.assertEqual(left, {kept, first, second, "notes"})

    def test_counts_are_never_added_twice(self):
        shards = write_shards(".", 3, targets=1)
        self.shapefuzz("report", *shards[:2], "--out", "a", status=1)
        self.shapefuzz("report", *shards[1:], "--out", "b", status=1)
        self.assertIn("only some of their runs", self.shapefuzz("report", "a", "b", status=2))


if __name__ == "__main__":
    unittest.main()
