"""Describes a test for a finding's reproducers.

    python -m shapefuzz._excerpt FILE FUNCTION OUT

OUT gets JSON with the `folder` and the `module` that the file is imported as, and an `excerpt`: the
function with the lines that it needs, and nothing of shapefuzz. That is empty if it would not run.
"""

import ast
import builtins
import json
import re
import sys
import tokenize
from pathlib import Path

from shapefuzz._imports import place_of

# The rest of an example binds these names.
_TAKEN = {"inputs", "outputs", "actual", "seeds", "view", "repeated"}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    return _names(statement, ast.Store) if isinstance(statement, ast.Assign) else set()


def _of_shapefuzz(statements: list[ast.stmt]) -> set[ast.stmt]:
    """Returns the statements that import shapefuzz, or use what those define."""
    found, names = set(), set[str]()
    for statement in statements:
        is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
        if (is_import and "shapefuzz" in re.split(r"\W", ast.unparse(statement))) or (
            names & _names(statement, ast.Load)
        ):
            found.add(statement)
            names |= _bound_by(statement)
    return found


def _has_effects(statement: ast.stmt, used_in_file: set[str]) -> bool:
    """Whether the statement may matter though nothing names it, as one that loads a library does."""
    if isinstance(statement, ast.Expr):
        return not isinstance(statement.value, ast.Constant)
    if isinstance(statement, _DEFINITIONS):
        return bool(statement.decorator_list) and statement.name not in used_in_file
    if isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test):
        return False
    return not _bound_by(statement) & used_in_file


def excerpt(source: str, name: str) -> str:
    module = ast.parse(source)
    tests = [one for one in module.body if isinstance(one, ast.FunctionDef) and one.name == name]
    if len(tests) != 1 or len(tests[0].decorator_list) != 1 or hasattr(builtins, name):
        return ""
    ours, used_in_file = _of_shapefuzz(module.body), _names(module, ast.Load)
    tests[0].decorator_list = []
    others = [statement for statement in module.body if statement not in ours]
    kept: set[ast.stmt] = set()
    wanted = {tests[0], *(one for one in others if _has_effects(one, used_in_file))}
    while wanted != kept:
        kept = wanted
        needed = {name for statement in kept for name in _names(statement, ast.Load)}
        wanted = kept | {statement for statement in others if _bound_by(statement) & needed}
    lacking = {name for statement in ours - kept for name in _bound_by(statement)} | {"__file__"}
    if needed & lacking or any(
        _bound_by(statement) & _TAKEN or getattr(statement, "level", 0) for statement in kept
    ):
        return ""

    lines, text, last = source.split("\n"), "", None
    for statement in sorted(kept, key=lambda statement: statement.lineno):
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        if last is not None and any(isinstance(one, _DEFINITIONS) for one in (last, statement)):
            text += "\n\n"
        text += "\n".join(lines[first - 1 : statement.end_lineno]) + "\n"
        last = statement
    return text


def main(test: str, function: str, out: str) -> None:
    folder, module = place_of(Path(test))
    with tokenize.open(test) as file:
        lines = excerpt(file.read(), function)
    Path(out).write_text(json.dumps({"folder": str(folder), "module": module, "excerpt": lines}))


if __name__ == "__main__":
    main(*sys.argv[1:])
