"""The empty scene that each check gets, and short ways to fill and read it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from maya import cmds
from maya.api import OpenMaya as om

from .. import callbacks
from ..scene import dag


class Lab:
    def __init__(self, folder: Path, viewer_log: Path) -> None:
        self.folder, self.viewer_log = folder, viewer_log
        self._callback_ids: list[Any] = []

    def prepare(self) -> None:
        self.folder.mkdir()
        (self.folder / "workspace.mel").write_text("//Maya Project Definition\n")
        cmds.file(newFile=True, force=True)
        cmds.workspace(self.folder.as_posix(), openWorkspace=True)
        cmds.currentUnit(linear="cm", angle="deg", time="film")
        cmds.undoInfo(state=True)

    def listen(
        self, register: Callable[[Callable[..., None]], Any], note: Callable[..., Any] | None = None
    ) -> list[Any]:
        """Fills with a note of each call: by default its arguments' types, since they do not outlive the call."""
        calls: list[Any] = []

        def callback(*arguments: object) -> None:
            try:
                calls.append(note(*arguments) if note else [type(it).__name__ for it in arguments])
            except Exception as error:
                calls.append(repr(error))

        self._callback_ids.append(register(callback))
        return calls

    def listen_to(self, name: str, register: Callable[..., Any], note: Callable[..., Any] | None = None) -> list[Any]:
        return self.listen(functools.partial(register, dag.node_named(name)), note)

    def close(self) -> None:
        callbacks.remove(self._callback_ids)

    def save(self, name: str = "scene.ma") -> str:
        file = (self.folder / name).as_posix()
        cmds.file(rename=file)
        cmds.file(save=True, type="mayaAscii")
        return file

    def reference_twice(self) -> None:
        """Leaves `a:door` and `b:door`, each with an attribute `speed`."""
        cmds.addAttr(group("door"), longName="speed", attributeType="double")
        file = self.save("door.ma")
        cmds.file(newFile=True, force=True)
        for namespace in "ab":
            cmds.file(file, reference=True, namespace=namespace)


def group(name: str, parent: str | None = None) -> str:
    below: dict[str, Any] = {"parent": parent} if parent else {}
    return str(cmds.createNode("transform", name=name, **below))


def cube(name: str = "box", history: bool = False) -> str:
    """2 cm wide. Its shape is NAMEShape."""
    cmds.polyCube(name=name, width=2, height=2, depth=2, constructionHistory=history)
    return name


def shade(members: str, node_type: str = "lambert") -> str:
    shader = str(cmds.shadingNode(node_type, asShader=True))
    engine: Any = cmds.sets(renderable=True, noSurfaceShader=True, empty=True, name=f"{shader}SG")
    cmds.connectAttr(f"{shader}.outColor", f"{engine}.surfaceShader")
    cmds.sets(members, edit=True, forceElement=engine)
    return shader


def put(attribute: str, *values: Any) -> None:
    cmds.setAttr(attribute, *values)


def key_slide(name: str) -> None:
    """Keys `translateX` from 0 at frame 1 to 10 at frame 11."""
    frames: list[Any] = [1, 11]
    for frame in frames:
        cmds.setKeyframe(
            name, attribute="translateX", time=frame, value=frame - 1, inTangentType="linear", outTangentType="linear"
        )


def go_to(frame: Any) -> None:
    cmds.currentTime(frame)


def described(name: str) -> om.MFnDependencyNode:
    return om.MFnDependencyNode(dag.node_named(name))


def plug(name: str) -> om.MPlug:
    node, _, attribute = name.partition(".")
    found: om.MPlug = described(node).findPlug(attribute, False)
    return found


def path(name: str) -> om.MDagPath:
    found: om.MDagPath = om.MDagPath.getAPathTo(dag.node_named(name))
    return found


def uuid(name: str) -> str:
    return str(described(name).uuid().asString())


def raised(action: Callable[[], object]) -> str | None:
    try:
        action()
    except (RuntimeError, ValueError, TypeError) as error:
        return type(error).__name__
    return None
