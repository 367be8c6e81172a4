"""Compiles many mutants as one module, since most of a small kernel's cost is in its headers."""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .declarations import INFERENCE_MACROS, TARGET_MACROS
from .draw import Mutant
from .kernels import ROOT, VECTORS, VECTORS_ENTRY, Target, edited, extract, names_used, source

# A larger module saves little more, and each search of it has more to load.
VARIANTS_IN_A_MODULE = 24


@dataclass(frozen=True)
class Variant:
    """A target with one mutation, or with none."""

    target: Target
    mutant: Mutant | None

    @property
    def name(self) -> str:
        return f"{self.target.name}_{self.mutant.id if self.mutant else 'unmutated'}"

    @property
    def mutates_vectors(self) -> bool:
        return self.mutant is not None and self.mutant.edit.file == VECTORS


@dataclass(frozen=True)
class Module:
    files: list[str]
    flags: list[str]


def batches(variants: list[Variant]) -> Iterator[list[Variant]]:
    """Groups variants that can share a module. A module has one copy of the vector loops."""
    groups = defaultdict(list)
    for variant in variants:
        vectors = variant.mutant.id if variant.mutant and variant.mutates_vectors else ""
        target = variant.target
        groups[target.device, target.file.startswith("kernels/"), vectors].append(variant)
    for group in groups.values():
        for start in range(0, len(group), VARIANTS_IN_A_MODULE):
            yield group[start : start + VARIANTS_IN_A_MODULE]


def without_unused_references(text: str) -> str:
    """Drops the headers of references that the code does not name, which shapefuzz would refuse."""

    def kept(line: re.Match[str]) -> str:
        operators = re.findall(r"SHAPEFUZZ_\w+\((\w+)\)", (ROOT / line[1]).read_text())
        return line[0] if any(f'"{name}(' in text for name in operators) else ""

    return re.sub(r'#include "(bench/faults/references/.+)"', kept, text)


def renamed_code(variant: Variant) -> str:
    """Gives the variant a namespace and a target's name of its own."""
    text = extract([variant.target], variant.mutant.edit if variant.mutant else None)
    text = without_unused_references(text)
    text = re.sub(
        r"^namespace (\w+) \{", rf"namespace \1::{variant.name} {{", text, flags=re.MULTILINE
    )
    macros = "|".join(TARGET_MACROS + INFERENCE_MACROS)
    return re.sub(rf"\b({macros})\((\s*)\w+", rf"\1(\2{variant.name}", text)


def write_vectors(variant: Variant, folder: Path) -> Path:
    if not (variant.mutant and variant.mutates_vectors):
        return ROOT / VECTORS
    copy = folder / f"{variant.name}.cpp"
    # Highway includes the file again for each instruction set, by the name that the file gives.
    text = edited(source(VECTORS).code.text, [variant.mutant.edit])
    copy.write_text(text.replace(VECTORS, str(copy)))
    return copy


def write_module(variants: list[Variant], folder: Path) -> Module:
    for variant in variants:
        (folder / f"{variant.name}.inc").write_text(renamed_code(variant))
    path = variants[0].target.file
    files = [folder / f"module{Path(path).suffix}"]
    files[0].write_text("".join(f'#include "{variant.name}.inc"\n' for variant in variants))
    flags = [f"-I{ROOT}", "-w", "-ferror-limit=0"]
    if path.startswith("kernels/"):
        files += sorted((ROOT / "kernels/common").glob("*.cpp"))
    if any(VECTORS_ENTRY in names_used(variant.target) for variant in variants):
        files.append(write_vectors(variants[0], folder))
        flags.append("-lhwy")
    return Module([*map(str, files)], flags)


def compile_batch(program: Path, variants: list[Variant], work: Path) -> dict[str, Module]:
    """Gives the module of each variant that compiles, by the variant's name."""
    folder = Path(tempfile.mkdtemp(prefix="module-", dir=work))
    while variants:
        module = write_module(variants, folder)
        command = [str(program), "list", *module.files, "--", *module.flags]
        listing = subprocess.run(command, capture_output=True, text=True, check=False)
        if listing.returncode == 0:
            return {variant.name: module for variant in variants}
        blamed = [each for each in variants if re.search(rf"{each.name}\.\w+:\d", listing.stderr)]
        if not blamed or not all(variant.mutant for variant in blamed):
            sys.exit(f"{listing.stderr}\ncompiling failed, and not because of a mutation")
        variants = [variant for variant in variants if variant not in blamed]
    return {}
