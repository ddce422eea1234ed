"""The stand-in has nothing that Maya lacks, so a call that passes on it names something real."""

import importlib
import inspect
import sys

import published

STANDIN = published.ROOT / "tests/standin"
sys.path.append(str(STANDIN))

from maya_standin.api.strict import Strict  # noqa: E402
from maya_standin.commands import COMMANDS  # noqa: E402


def command_problems(name, spellings):
    flags = published.flags_of(name)
    if flags is None:
        return [f"Maya has no command {name}"]
    return [
        f"{name} has no flag {spelling}" + ("" if spelling == long else f" that means {long}")
        for spelling, (long, _) in spellings.items()
        if spelling not in flags or flags[spelling] != flags.get(long)
    ]


def class_problems(module, name, ours):
    members = published.members_of(module, name)
    for member in (it for it in dir(ours) if not it.startswith("_")):
        value = inspect.getattr_static(ours, member)
        is_method = inspect.isroutine(getattr(ours, member))
        if member not in members:
            yield f"{name} has no {member}"
        elif is_method != members[member]:
            yield f"{name}.{member} is {'a' if members[member] else 'no'} method"
        elif is_method and module.startswith("api.") and (forms := published.signatures_of(module, name, member)):
            parameters = list(inspect.signature(getattr(ours, member)).parameters.values())
            parameters = parameters[inspect.isfunction(value) :]
            if any(it.kind is it.VAR_POSITIONAL for it in parameters):
                continue
            for count in range(sum(it.default is it.empty for it in parameters), len(parameters) + 1):
                if not any(form.takes(count) for form in forms):
                    yield f"{name}.{member} does not take {count} arguments, but {forms}"


def module_problems(module):
    known = published.stub_names(module)
    if known is None:
        yield f"Maya has no module {module}"
        return
    for name, value in vars(importlib.import_module(f"maya.{module}")).items():
        if name.startswith("_"):
            continue
        if name not in known:
            yield f"{module} has no {name}"
        elif inspect.isclass(value):
            yield from class_problems(module, name, value)


def test_every_command_and_flag_is_in_maya_2023s_table():
    assert "ls" in COMMANDS
    found = [it for name, command in COMMANDS.items() for it in command_problems(name, command.spellings)]
    assert not found, "\n".join(found)


def test_every_module_class_and_member_is_in_the_stubs():
    files = [it.relative_to(STANDIN / "maya") for it in (STANDIN / "maya").rglob("*.py") if it.stem != "__init__"]
    modules = [".".join(it.with_suffix("").parts) for it in files]
    assert "api.OpenMaya" in modules
    found = [it for module in modules for it in module_problems(module)]
    assert not found, "\n".join(found)


def test_inventions_are_caught():
    class Mesh(Strict):
        kInvented = 1
        getPoints = property(lambda self: [])

        def numVertices(self): ...
        def getVertices(self, space): ...

    found = list(class_problems("api.OpenMaya", "MFnMesh", Mesh))
    assert [it.split(",")[0] for it in found] == [
        "MFnMesh.getPoints is a method",
        "MFnMesh.getVertices does not take 1 arguments",
        "MFnMesh has no kInvented",
        "MFnMesh.numVertices is no method",
    ]
    assert command_problems("lss", {}) == ["Maya has no command lss"]
    assert command_problems("ls", {"sl": ("long", "")}) == ["ls has no flag sl that means long"]
