"""Gives an enum attribute other labels, without changing which one it holds at any frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from maya import cmds

from . import attributes, moving
from .scene import dag


def renumbering_obstacle(node: str, attribute: str) -> str | None:
    plug = attributes.plug_of(node, attribute)
    if plug.destinations():
        return "it drives another attribute by its number"
    if not plug.isDestination:
        return None
    if not attributes.is_time_curve(plug.source().node()):
        return "a connection drives it by number"
    curve = dag.unique_name(plug.source().node())
    if len(plug.source().destinations()) > 1 or attributes.is_referenced(curve):
        return f"its curve {curve} is shared"
    tangents: Any = cmds.keyTangent(curve, query=True, outTangentType=True)
    levels: Any = cmds.keyframe(curve, query=True, valueChange=True)
    if set(tangents or ()) - {"step"} or set(levels or ()) - set(attributes.enum_labels(node, attribute)):
        return f"its curve {curve} does not step from choice to choice"
    return None


def relabel(node: str, attribute: str, labels: Mapping[int, str], numbers: Mapping[int, int]) -> None:
    """`numbers` gives the new number of each old one that changes."""
    plug = attributes.plug_of(node, attribute)
    held = int(plug.asInt())
    with moving.unlocked(f"{node}.{attribute}"):
        attributes.set_enum_labels(node, attribute, labels)
        if numbers and plug.isDestination:
            curve = dag.unique_name(plug.source().node())
            levels: Any = cmds.keyframe(curve, query=True, valueChange=True)
            for index, level in enumerate(levels or ()):
                key: Any = (index, index)
                cmds.keyframe(curve, edit=True, index=key, absolute=True, valueChange=numbers.get(level, level))
        if held in numbers:
            attributes.set_value(node, attribute, numbers[held])
