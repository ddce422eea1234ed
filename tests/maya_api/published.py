"""Published descriptions of Maya, read as data and never imported.

Commands come from the table in pymel's cache, API names from maya-stubs, and API signatures from Autodesk's
docstrings in maya-mock-completion. `cargo xtask test` installs all three.
"""

import ast
import functools
import importlib.metadata
import os
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLES = Path(os.environ.get("SACBE_MAYA_TABLES") or ROOT / "target/maya-tables")
OLDEST_YEAR, NEWEST_TABLE = 2023, 2025


def _table(name):
    assert (TABLES / name).is_file(), f"{TABLES / name} is missing: run `cargo xtask test`, or set SACBE_MAYA_TABLES"
    return (TABLES / name).read_text(encoding="utf-8")


@functools.cache
def _command_texts(year):
    """Parsing a whole table takes seconds, so it is cut at each command."""
    text = _table(f"pymel/cache/mayaCmdsList{year}.py")
    parts = re.split(r"^(?:data = \(\{|  )'(\w+)': (?=\{)", text[: text.index("\n [")], flags=re.MULTILINE)
    texts = {name: body.rstrip().removesuffix(",") for name, body in zip(parts[1::2], parts[2::2])}
    texts[parts[-2]] = texts[parts[-2]].removesuffix("}")
    return texts


@dataclass(frozen=True)
class Flag:
    long: str
    #: Empty where the documentation gives none.
    modes: tuple


@functools.cache
def flags_of(command, year=OLDEST_YEAR):
    """By long and by short name. `None` if there is no such command."""
    if command not in _command_texts(year):
        return None
    entry, flags = ast.literal_eval(_command_texts(year)[command]), {}
    for long, flag in entry.get("flags", {}).items():
        flags[flag.get("shortname", long)] = flags[long] = Flag(long, tuple(flag.get("modes", ())))
    # Names that are Python's keywords are listed apart.
    return {**{word: flags[other] for word, other in entry.get("removedFlags", {}).items() if other in flags}, **flags}


@functools.cache
def stub_names(module):
    """The top level of a module such as `api.OpenMaya`, or `None` if there is no such module."""
    stem = Path(importlib.metadata.distribution("maya-stubs").locate_file("maya-stubs"), *module.split("."))
    files = [file for file in (stem.with_suffix(".pyi"), stem / "__init__.pyi") if file.is_file()]
    return _definitions(ast.parse(files[0].read_text(encoding="utf-8"))) if files else None


def _definitions(scope):
    found = {}
    for node in scope.body:
        targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
        found.update({target.id: node for target in targets if isinstance(target, ast.Name)})
        if isinstance(node, (ast.ClassDef, ast.FunctionDef)):
            found[node.name] = node
    return found


def _lineage(module, name):
    for home in (module, "api.OpenMaya" if module.startswith("api.") else "OpenMaya"):
        node = (stub_names(home) or {}).get(name)
        if isinstance(node, ast.ClassDef):
            bases = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
            return [(home, node), *(each for base in bases for each in _lineage(home, base))]
    return []


@functools.cache
def members_of(module, name):
    """Whether each member of a class is a method, inherited ones included. Empty if there is no such class."""
    return {
        member: isinstance(definition, ast.FunctionDef)
        and "property" not in map(ast.unparse, definition.decorator_list)
        for _, node in reversed(_lineage(module, name))
        for member, definition in _definitions(node).items()
    }


@dataclass(frozen=True)
class Signature:
    names: tuple
    required: int

    def takes(self, positional, keywords=()):
        given = {*self.names[:positional], *keywords}
        fits = positional <= len(self.names) and set(keywords) <= set(self.names[positional:])
        return fits and set(self.names[: self.required]) <= given


@functools.cache
def _documented_classes(module):
    parts = re.split(r"^(?=class (\w+))", _table(f"maya/{module.replace('.', '/')}.py"), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


@functools.cache
def _documented_members(module, name):
    text = _documented_classes(module).get(name)
    return _definitions(ast.parse(text).body[0]) if text else {}


@functools.cache
def signatures_of(module, name, method):
    """Each form of a method. Empty where none is published."""
    for home, node in _lineage(module, name):
        definition = _documented_members(home, node.name).get(method)
        if isinstance(definition, ast.FunctionDef):
            return _signatures(definition)
    return []


def _signatures(function):
    forms = re.findall(rf"^\s*{function.name} ?\((.*?)\)\s*->", ast.get_docstring(function) or "", re.MULTILINE)
    found = []
    for form in forms:
        parameters = [it.strip() for it in re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", form).split(",") if it.strip()]
        names = tuple(it.partition("=")[0].split()[-1] for it in parameters)
        found.append(Signature(names, sum("=" not in it for it in parameters)))
    # Where the package has replaced Autodesk's docstring, only a list of options is whole enough to go by.
    names = tuple(it.arg for it in function.args.args if it.arg not in ("self", "cls"))
    if not found and len(names) == len(function.args.defaults) > 2:
        return [Signature(names, 0)]
    return found
