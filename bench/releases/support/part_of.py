"""Lets a test import one module of a large package, without all that the package would import."""

import importlib.machinery
import importlib.util
import sys
import types


def skip_init(*packages: str) -> None:
    """Imports each package without running its __init__.py. Name a parent before its child."""
    for name in packages:
        spec = importlib.util.find_spec(name)
        assert spec is not None, f"there is no package {name}"
        sys.modules[name] = importlib.util.module_from_spec(spec)


def stand_in(name: str, **contents: object) -> None:
    """Replaces a module that has no kernel, such as one that logs or looks for a GPU."""
    module = types.ModuleType(name)
    module.__spec__ = importlib.machinery.ModuleSpec(name, None)
    vars(module).update(contents)
    sys.modules[name] = module
