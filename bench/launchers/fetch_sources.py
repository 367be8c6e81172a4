"""Unpacks the C++ of one of vLLM's source releases, which pip would try to build.

python fetch_sources.py VERSION FOLDER
"""

import importlib
import sys
import tarfile
import tempfile
from pathlib import Path


def main(version: str, folder: str) -> None:
    index = importlib.import_module("pypi_simple").PyPISimple()
    packages = index.get_project_page("vllm").packages
    (source,) = [one for one in packages if one.filename == f"vllm-{version}.tar.gz"]
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, source.filename)
        index.download_package(source, archive)
        with tarfile.open(archive) as opened:
            wanted = [one for one in opened if one.name.startswith(f"vllm-{version}/csrc/")]
            opened.extractall(folder, wanted, filter="data")


if __name__ == "__main__":
    main(*sys.argv[1:])
