"""Makes each @shapefuzz.kernel a pytest test, which runs a search in processes of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest

from shapefuzz import _kernels
from shapefuzz.__main__ import environment, program

_DEFAULT_SECONDS = 5
# Each of these is passed on to `shapefuzz fuzz`.
_OPTIONS = {
    "time": f"seconds of search for each kernel; {_DEFAULT_SECONDS} by default",
    "cases": "cases for each kernel, in place of a time",
    "seed": "repeats an earlier search",
    "device": "where kernels on cuda run: sim, by default, or gpu",
    "known": "the folder of accepted findings",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shapefuzz")
    for name, description in _OPTIONS.items():
        group.addoption(f"--shapefuzz-{name}", help=description)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "shapefuzz: a kernel that shapefuzz searches")


def _run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    # The worker must find what pytest and its configuration have made importable.
    variables = environment() | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return subprocess.run(
        [program(), *arguments],
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


class KernelTest(pytest.Item):
    def __init__(self, *, target: str, line: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._target, self._line = target, line
        # No two tests share a folder, so they may run at once.
        name = re.sub(r"[^\w.-]", "_", self.nodeid)
        self._folder = self.config.rootpath / ".shapefuzz-pytest" / name
        self.add_marker("shapefuzz")

    def _options(self, *names: str) -> list[str]:
        given = {name: self.config.getoption(f"--shapefuzz-{name}") for name in names}
        return [f"--{name}={value}" for name, value in given.items() if value is not None]

    def runtest(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder.parent / ".gitignore").write_text("*\n")
        saved, out = self._folder / "failures", self._folder / "out"
        self._replay(saved)
        budget = self._options("time", "cases") or [f"--time={_DEFAULT_SECONDS}"]
        (out / "findings.json").unlink(missing_ok=True)
        search = _run(
            *("fuzz", self.path, "--only", self._target, "--jobs=1", "--fail-fast", "--out", out),
            *budget,
            *self._options("seed", "device", "known"),
        )
        if search.returncode == 0:
            print(search.stdout)
            return
        if search.returncode == 1:
            saved.mkdir(exist_ok=True)
            for finding in json.loads((out / "findings.json").read_text())["findings"]:
                case = out / "findings" / finding["id"] / "case.json"
                if not finding["known"]:
                    shutil.copy(case, saved / f"{finding['id']}.json")
        pytest.fail(search.stdout, pytrace=False)

    def _replay(self, saved: Path) -> None:
        """Fails the test if a case that failed before still does."""
        # A replay would not excuse a case whose finding has been accepted since.
        if not saved.exists() or self._options("known"):
            return
        replay = _run(
            "replay", saved, "--on", self.path, "--only", self._target, *self._options("device")
        )
        if replay.returncode == 1:
            pytest.fail(f"A case that failed before still fails.\n{replay.stdout}", pytrace=False)
        # The cases pass now, or no longer suit the signature.
        shutil.rmtree(saved)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, None if self._line is None else self._line - 1, self.name


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: Any, name: str, obj: object) -> KernelTest | None:
    kernel = next((one for one in _kernels.declared if one.function is obj), None)
    if kernel is None:
        return None
    test = KernelTest.from_parent(collector, name=name, target=kernel.name, line=kernel.line)
    test.own_markers.extend(getattr(obj, "pytestmark", []))
    return test


class _Module(pytest.Module):
    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        """A file may need the GPU just to be imported, and only a worker has the simulated one."""
        try:
            return super().collect()
        except Exception:
            listed = _run("list", self.path)
            if listed.returncode != 0:
                raise
        warnings.warn(
            pytest.PytestCollectionWarning(
                f"{self.path.name} needs a GPU to be imported, so only its kernels are run"
            ),
            stacklevel=1,
        )
        names = re.findall(r"^(\w+) +\w+\(", listed.stdout, re.MULTILINE)
        return [KernelTest.from_parent(self, name=name, target=name) for name in names]


def pytest_pycollect_makemodule(module_path: Path, parent: Any) -> pytest.Module | None:
    if b"shapefuzz" not in module_path.read_bytes():
        return None
    module: pytest.Module = _Module.from_parent(parent, path=module_path)
    return module
