"""Ready-made things: Maya's own lights, and the components that the project's schema declares placeable."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

from maya import cmds
from maya.api import OpenMaya as om
from sacbe import Error

from . import components, editing, plugin
from .live.camera import active_viewpoint
from .scene import surroundings

#: By the name of the engine's kind of light: Maya's node type, and the degrees by which it is tilted down.
_LIGHTS = {
    "Point": ("pointLight", 0.0),
    "Spot": ("spotLight", 90.0),
    "Directional": ("directionalLight", 50.0),
    "Ambient": ("ambientLight", 0.0),
}
#: A light that decays shows white as white from this far, about that of a room's lamp from its furniture.
_LIT_FULLY_AT_M = 2.0
_AMBIENT_INTENSITY = 0.2
_LOCATOR_SIZE_M = 0.25


class ReadyMade(NamedTuple):
    doc: str
    components: list[str]
    light: str | None


def ready_made() -> dict[str, ReadyMade]:
    """By label. A game's own thing replaces the light that has the same label."""
    found = {
        f"{kind} Light": ReadyMade(f"Maya's {kind.lower()} light, set up for a room", [], kind) for kind in _LIGHTS
    }
    for name, component in plugin.loaded().schema.current().components().items():
        if declared := component.get("placeable"):
            held = [name, *declared.get("companions", ())]
            found[declared["label"]] = ReadyMade(component["doc"].partition("\n")[0], held, declared.get("light"))
    return dict(sorted(found.items()))


def placeables() -> list[str]:
    """The names that `place` takes."""
    return list(ready_made())


def place(name: str) -> str:
    """Makes a ready-made thing at the viewport's centre of interest, selected, as one undo step. Returns its path."""
    offered, schema = ready_made(), plugin.loaded().schema.current()
    if name not in offered:
        raise Error(f"{name!r} cannot be placed; there are {', '.join(offered)}")
    thing = offered[name]
    if thing.light is not None and thing.light not in _LIGHTS:
        raise Error(f"{name} is a light of the kind {thing.light!r}, which needs a newer Sacbe")
    for component in thing.components:
        schema.plan(component)  # Refuses a damaged schema before anything has changed.
    cm_per_m, node_name = 100.0 / surroundings.scale(), _node_name(name, thing)
    with editing.undo_step(f"Place {name}"):
        made = _light(thing.light, cm_per_m) if thing.light else _locator(cm_per_m)
        (node,) = editing.transforms("|" + cmds.rename(made, node_name).rpartition("|")[2])
        _set(node, "translate", *map(om.MDistance.internalToUI, _centre_of_interest_cm()))
        for component in thing.components:
            components.add(schema, [node], component)
        cmds.select(node, replace=True)
    return node


def _node_name(label: str, thing: ReadyMade) -> str:
    """Such as `playerStart#`, where Maya puts a free number. A label in another script gives way to its component."""
    words = re.findall("[A-Za-z][A-Za-z0-9]*", label) if label.isascii() else []
    name = "".join(word[0].upper() + word[1:] for word in words or thing.components[:1])
    return f"{name[0].lower()}{name[1:]}#"


def _centre_of_interest_cm() -> list[float]:
    viewpoint = active_viewpoint()
    if viewpoint is None:
        return [0.0, 0.0, 0.0]
    matrix, distance_cm = viewpoint
    backward, eye = matrix[8:11], matrix[12:15]
    reach = distance_cm / (math.hypot(*backward) or 1.0)
    return [at - along * reach for at, along in zip(eye, backward)]


def _locator(cm_per_m: float) -> str:
    (node,) = editing.transforms(str(cmds.spaceLocator()[0]))
    _set(_shape_of(node), "localScale", *[om.MDistance.internalToUI(_LOCATOR_SIZE_M * cm_per_m)] * 3)
    return node


def _light(kind: str, cm_per_m: float) -> str:
    node_type, tilt_deg = _LIGHTS[kind]
    (node,) = editing.transforms(cmds.shadingNode(node_type, asLight=True))
    shape = _shape_of(node)
    if kind in ("Point", "Spot"):
        # Maya measures decay from one centimetre.
        _set(shape, "decayRate", 2)
        _set(shape, "intensity", (_LIT_FULLY_AT_M * cm_per_m) ** 2)
    elif kind == "Ambient":
        _set(shape, "intensity", _AMBIENT_INTENSITY)
    if tilt_deg:
        # A light shines along its -Z, which is straight down where Z is up.
        pitch_deg = (90.0 if surroundings.up_axis() == "z" else 0.0) - tilt_deg
        in_radians = cmds.currentUnit(query=True, angle=True) == "rad"
        _set(node, "rotateX", math.radians(pitch_deg) if in_radians else pitch_deg)
    return node


def _shape_of(node: str) -> str:
    return str(cmds.listRelatives(node, shapes=True, fullPath=True)[0])


def _set(node: str, attribute: str, *values: Any) -> None:
    cmds.setAttr(f"{node}.{attribute}", *values)
