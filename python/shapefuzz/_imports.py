"""Imports a user's file as pytest would: from the folder above its outermost package."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


def place_of(file: Path) -> tuple[Path, str]:
    """Returns the folder to import the file from, and its name there."""
    folder, parts = file.parent, [file.stem]
    while (folder / "__init__.py").exists() and folder.name.isidentifier():
        folder, parts = folder.parent, [folder.name, *parts]
    return folder, ".".join(parts)


def import_file(file: Path) -> ModuleType:
    folder, name = place_of(file)
    sys.path.insert(0, str(folder))
    if all(part.isidentifier() for part in name.split(".")):
        module = importlib.import_module(name)
        if module.__file__ is not None and file.samefile(module.__file__):
            return module
    # The name cannot be imported, or is another module's already.
    spec = importlib.util.spec_from_file_location(f"_shapefuzz_file_{len(sys.modules)}", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
