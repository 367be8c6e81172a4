"""Makes mutants of the right forms of the Triton pairs: each has one machine-made change."""

import ast
import copy
import functools
import hashlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

_SWAPS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
}


@dataclass(frozen=True)
class Mutant:
    pair: str
    before: str
    after: str
    source: str

    @property
    def id(self) -> str:
        digest = hashlib.sha256(f"{self.before}\n{self.after}".encode()).hexdigest()
        return f"{self.pair}-{digest[:4]}"


def _is_faulty(test: ast.expr) -> bool | None:
    """Says whether a condition holds in the faulty form only, the right form only, or neither."""
    if isinstance(test, ast.Name) and test.id.lower() == "faulty":
        return True
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return _is_faulty(test.values[0])
    if isinstance(test, ast.UnaryOp) and _is_faulty(test.operand):
        return False
    return None


class _RightForm(ast.NodeTransformer):
    def visit_If(self, node: ast.If | ast.IfExp) -> object:
        self.generic_visit(node)
        is_faulty = _is_faulty(node.test)
        return node if is_faulty is None else node.orelse if is_faulty else node.body

    visit_IfExp = visit_If


def _used_by(root: ast.AST, definitions: dict[str, ast.stmt]) -> set[str]:
    names = {node.id for node in ast.walk(root) if isinstance(node, ast.Name)} & definitions.keys()
    rest = {name: one for name, one in definitions.items() if name not in names}
    return names.union(*(_used_by(definitions[name], rest) for name in names))


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for operator in _SWAPS.get(type(node.op), []):
            changed = copy.copy(node)
            changed.op = operator()
            yield changed
    if isinstance(node, ast.Compare):
        for operator in _SWAPS.get(type(node.ops[0]), []):
            yield ast.Compare(node.left, [operator()], node.comparators)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield node.operand
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + 1), ast.Constant(node.value - 1))
    if isinstance(node, ast.Constant) and type(node.value) is float:
        yield from map(ast.Constant, (node.value * 2, node.value * 1.01) if node.value else (1.0,))
    if isinstance(node, ast.Expr | ast.AugAssign):
        yield ast.Pass()


def _code_in(definition: ast.AST) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """Yields each node of a function's body, with the innermost statement that holds it."""
    for statement in getattr(definition, "body", []) + getattr(definition, "orelse", []):
        if not isinstance(statement, ast.FunctionDef):
            heads = [one for one in ast.iter_child_nodes(statement) if isinstance(one, ast.expr)]
            yield statement, statement
            yield from ((statement, node) for head in heads for node in ast.walk(head))
        yield from _code_in(statement)


class _Replacing(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def _mutate(
    pair: str, module: ast.Module, statement: ast.stmt, old: ast.AST, new: ast.AST
) -> Mutant:
    module, copied, old = copy.deepcopy((module, statement, old))
    _Replacing(old, new).visit(module)
    before, after = (
        ast.unparse(one).splitlines()[0] for one in (statement, new if copied is old else copied)
    )
    return Mutant(pair, before, after, ast.unparse(module))


def _sites(file: Path, draw: random.Random) -> Iterator[Callable[[], Mutant]]:
    tree = _RightForm().visit(ast.parse(file.read_text()))
    definitions = {
        one.name: one for one in tree.body if isinstance(one, ast.FunctionDef | ast.ClassDef)
    }
    for name, pair in definitions.items():
        if not any(ast.unparse(one).startswith("pair(") for one in pair.decorator_list):
            continue
        others: dict[str, ast.stmt] = {key: one for key, one in definitions.items() if key != name}
        kept = _used_by(pair, others) | {name}
        module = ast.Module([one for one in tree.body if getattr(one, "name", name) in kept], [])
        # A reference is named only by the decorator, and is left as it is.
        for used in [name, *sorted(_used_by(ast.Module(pair.body, []), others))]:
            for statement, node in _code_in(definitions[used]):
                if changes := list(_changes(node)):
                    yield functools.partial(
                        _mutate, name, module, statement, node, draw.choice(changes)
                    )


def draw_mutants(files: list[Path], seed: int) -> Iterator[Mutant]:
    """Yields a mutant for every site, in a random order."""
    draw = random.Random(seed)
    sites = [site for file in files for site in _sites(file, draw)]
    draw.shuffle(sites)
    return (site() for site in sites)
