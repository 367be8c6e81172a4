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


def includes_in(folder: str) -> set[str]:
    """The project's headers that the folder's sources include."""
    included = set()
    for file in (ROOT / folder).rglob("*"):
        if file.suffix in (".cpp", ".hpp", ".h", ".cu", ".cuh") and "found" not in file.parts:
            code = re.sub(r'R"(\w*)\(.*?\)\1"', "", file.read_text(), flags=re.DOTALL)
            included |= set(re.findall(r'^#include ["<](\w+/[^">]+)', code, re.MULTILINE))
    headers = {f"include/{name}" if name.startswith("shapefuzz/") else name for name in included}
    return {header for header in headers if (ROOT / header).exists()}


def parts() -> dict[str, set[str]]:
    """Each part that CMake builds, with itself and all that it uses, directly or not."""
    uses: dict[str, set[str]] = {}
    for line in (BUILD / "parts.txt").read_text().splitlines():
        part, *direct = line.split()
        uses[part] = {part}.union(*(uses[used] for used in direct))
    return uses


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

    def test_the_architecture_page_has_every_folder_and_part(self) -> None:
        page = (ROOT / "docs/architecture.md").read_text()
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True)
        for folder in set(re.findall(r"^(\w+)/", tracked, re.MULTILINE)) | set(parts()):
            self.assertIn(f"`{folder}/", page)

    def test_a_part_includes_only_the_parts_that_it_uses(self) -> None:
        self.assertIn("core/tensor", parts()["fuzzers/shrink"])
        # Workers load these, which are built apart from the rest of their folders.
        loaded = {"targets/gpu": "runtime", "targets/python": "bridge"}
        for part, used in parts().items():
            allowed = tuple(f"{name}/" for name in {*used, "include", "tritonsim"})
            apart = includes_in(f"{part}/{loaded[part]}") if part in loaded else set()
            for header in includes_in(part) - apart:
                is_umbrella = header == "oracles/reference.hpp" and "oracles/framework" in used
                self.assertTrue(header.startswith(allowed) or is_umbrella, f"{part}: {header}")

    def test_code_under_test_shares_nothing_with_the_engine(self) -> None:
        for folder in ("include", "kernels", "cudasim", "tritonsim"):
            for header in includes_in(folder):
                self.assertTrue(header.startswith((f"{folder}/", "include/")), header)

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
