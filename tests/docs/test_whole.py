"""What holds of the manual as a whole, and that run_page.py notices a page that is wrong."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from pages import ROOT, Mistake, broken_links
from run_page import read

BUILD = Path(os.environ.get("SHAPEFUZZ_BUILD", ROOT / "build"))
PAGES = sorted(ROOT.glob("docs/*.md"))


def completions(*words: str) -> list[str]:
    output = subprocess.check_output([BUILD / "bin/shapefuzz", "__complete", *words], text=True)
    return [line.split("\t")[0] for line in output.splitlines()]


def folders_included_by(folder: str) -> set[str]:
    included = set()
    for file in (ROOT / folder).rglob("*"):
        if file.suffix in (".cpp", ".hpp", ".h", ".cu", ".cuh") and "found" not in file.parts:
            code = re.sub(r'R"(\w*)\(.*?\)\1"', "", file.read_text(), flags=re.DOTALL)
            included |= set(re.findall(r'^#include ["<](\w+)/', code, re.MULTILINE))
    ours = {"include" if name == "shapefuzz" else name for name in included}
    return {name for name in ours if (ROOT / name).is_dir()} - {folder}


class Manual(unittest.TestCase):
    def test_the_readme_lists_every_page(self) -> None:
        for page in PAGES:
            self.assertIn(f"](docs/{page.name}) |", (ROOT / "README.md").read_text())

    def test_links_outside_the_manual_lead_somewhere(self) -> None:
        for page in [ROOT / "CHANGELOG.md", *ROOT.glob("reports/found/**/README.md")]:
            self.assertEqual(broken_links(page), [], page)

    def test_every_command_and_option_is_described(self) -> None:
        manual = "".join(page.read_text() for page in PAGES)
        for command in completions(""):
            self.assertTrue(f"shapefuzz {command}" in manual, command)
            for option in completions(command, "--"):
                self.assertTrue(option in manual, option)

    def test_the_layout_table_has_every_folder_and_what_it_uses(self) -> None:
        page = (ROOT / "docs/architecture.md").read_text()
        rows = dict(re.findall(r"^\| `(\w+)/\S*` \|.*\|(.*)\|$", page, re.MULTILINE))
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True)
        self.assertEqual(set(rows), set(re.findall(r"^(\w+)/", tracked, re.MULTILINE)))
        for folder, uses in rows.items():
            if folder != "tests":
                self.assertEqual(
                    set(re.findall(r"`(\w+)`", uses)), folders_included_by(folder), folder
                )

    def test_a_wrong_page_is_noticed(self) -> None:
        def block(comment: str, text: str) -> str:
            return f"<!-- {comment} -->\n```\n{text}\n```\n"

        for text, complaint in [
            ("```sh\ntrue\n```\n", "neither run nor marked"),
            (block("not run", "true"), "neither run nor marked"),
            (block("run", "shapefuzz list nothing"), "status 2"),
            (block("run: status 1", "false\nfalse"), "status 1"),
            (block("run", "echo one") + block("output", "two"), "not printed"),
            (block("file: a.cpp", "int a;"), "no command uses a.cpp"),
            (block("from: examples/softmax.cpp", "int a;"), "does not have"),
            (block("not run: slow", "shapefuzz fuzz --fast"), "no option --fast"),
            ("Run `shapefuzz cure`.", "no command 'cure'"),
            ("# One\n[two](#two) [three](three.md)", "nowhere: #two, three.md"),
        ]:
            with self.subTest(text), tempfile.NamedTemporaryFile("w") as page:
                Path(page.name).write_text(text)
                self.assertRaisesRegex(Mistake, complaint, read, BUILD, Path(page.name))


if __name__ == "__main__":
    unittest.main()
