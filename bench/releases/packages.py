"""Fetches pinned releases from PyPI.

A pin is `NAME==VERSION` for a wheel alone, `whole:NAME==VERSION` for a wheel with its dependencies,
or `source:NAME==VERSION` for a source release.
"""

import importlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASES = Path(__file__).resolve().parents[2] / ".deps/releases"


def package_name(pin: str) -> str:
    return pin.rpartition(":")[2].partition("==")[0]


def install_wheel(requirement: str, folder: Path, *more_options: str) -> None:
    options = ["--quiet", "--no-compile", "--only-binary=:all:", *more_options]
    command = [sys.executable, "-m", "pip", "install", "--root-user-action=ignore", *options]
    subprocess.run([*command, f"--target={folder}", requirement], check=True)


def unpack_source(requirement: str, folder: Path) -> None:
    """Downloads the archive directly, since pip would try to build it."""
    name, version = requirement.split("==")
    index = importlib.import_module("pypi_simple").PyPISimple()
    files = index.get_project_page(name).packages
    sources = [one for one in files if one.package_type == "sdist" and one.version == version]
    if not sources:
        raise SystemExit(f"PyPI has no source release of {requirement}")
    archive, unpacked = folder.with_name("archive"), folder.with_name("unpacked")
    index.download_package(sources[0], archive)
    with tarfile.open(archive) as opened:
        opened.extractall(unpacked, filter="data")
    (top,) = unpacked.iterdir()
    top.rename(folder)


def fetched(pin: str) -> Path:
    """Returns the folder that has the release, which is fetched on first use."""
    folder = RELEASES / pin.replace("==", "-").replace(":", "-")
    if not folder.exists():
        RELEASES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=RELEASES) as scratch:
            release = Path(scratch, "release")
            match pin.split(":"):
                case ["source", requirement]:
                    unpack_source(requirement, release)
                case ["whole", requirement]:
                    install_wheel(requirement, release)
                case _:
                    install_wheel(pin, release, "--no-deps")
            release.rename(folder)
    return folder
