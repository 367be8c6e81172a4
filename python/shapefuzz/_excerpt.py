"""Prints a test's function with the lines of its file that it needs, and nothing of shapefuzz.

    python _excerpt.py FILE FUNCTION

It prints nothing if those lines would not run as a file of their own.
"""

import ast
import sys
import tokenize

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
        if (is_import and "shapefuzz" in ast.unparse(statement).split()) or (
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
    if len(tests) != 1 or len(tests[0].decorator_list) != 1:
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


if __name__ == "__main__":
    with tokenize.open(sys.argv[1]) as file:
        sys.stdout.buffer.write(excerpt(file.read(), sys.argv[2]).encode())
