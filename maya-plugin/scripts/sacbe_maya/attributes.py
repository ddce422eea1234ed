"""Reads and writes single dynamic attributes, without knowing what they mean. Nodes are given by full path."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from maya import cmds
from maya.api import OpenMaya as om

from .scene import dag, plugs

#: One attribute to add: the fields of `AttributePlan` in `bridge/maya/src/layout.rs`.
Plan = Mapping[str, Any]


def plug_of(node: str, attribute: str) -> om.MPlug:
    plug: om.MPlug = om.MFnDependencyNode(dag.node_named(node)).findPlug(attribute, False)
    return plug


def is_referenced(node: str) -> bool:
    return bool(om.MFnDependencyNode(dag.node_named(node)).isFromReferencedFile)


def parts(plug: om.MPlug) -> list[om.MPlug]:
    """A plug, with its children or its elements."""
    if plug.isArray:
        return [plug, *map(plug.elementByLogicalIndex, plug.getExistingArrayAttributeIndices())]
    return [plug, *map(plug.child, range(plug.numChildren() if plug.isCompound else 0))]


def plug_name(plug: om.MPlug) -> str:
    return f"{dag.unique_name(plug.node())}.{plugs.long_name(plug)}"


def is_time_curve(node: om.MObject) -> bool:
    """A driven key's curve takes something other than time."""
    return str(om.MFnDependencyNode(node).typeName).startswith("animCurveT")


def is_wired(node: str, attribute: str) -> bool:
    """Whether it is keyed, driven or drives. An entity link is none of these."""
    plug = plug_of(node, attribute)
    is_link = plug.attribute().hasFn(om.MFn.kMessageAttribute)
    return any(it.isSource or (it.isDestination and not is_link) for it in parts(plug))


def read_all(node: str) -> dict[str, Any]:
    """Sacbe's attributes on a node, as `Attributes` in `bridge/maya/src/fields.rs`."""
    described = om.MFnDependencyNode(dag.node_named(node))
    values: dict[str, Any] = {}
    for name, getter in plugs.own_attributes(described):
        plug: om.MPlug = described.findPlug(name, False)
        if not plug.attribute().hasFn(om.MFn.kMessageAttribute):
            values[name] = None if plug.isArray else _finite(getter(plug))
        elif plug.isArray:
            values[name] = {str(it.logicalIndex()): _target(it, node) for it in parts(plug)[1:]}
        else:
            values[name] = _target(plug, node)
    return values


def _finite(value: Any) -> Any:
    """JSON has no NaN. As text it is refused by name."""
    if isinstance(value, tuple):
        return list(map(_finite, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _target(plug: om.MPlug, near: str) -> str | None:
    """Of an instanced target's paths, the one that shares the most ancestors with `near`, as in the level."""
    if not plug.isDestination:
        return None
    node: om.MObject = plug.source().node()
    if not node.hasFn(om.MFn.kDagNode):
        return dag.unique_name(node)
    paths = [str(path.fullPathName()).split("|") for path in om.MDagPath.getAllPathsTo(node)]
    ours = near.split("|")
    nearest = max(paths, key=lambda path: [path[:length] == ours[:length] for length in range(len(ours) + 1)])
    return "|".join(nearest[:-1] if node.hasFn(om.MFn.kShape) else nearest)


def maya_type(node: str, attribute: str) -> str:
    found = str(cmds.attributeQuery(attribute, node=node, attributeType=True))
    return "string" if found == "typed" else found


def enum_labels(node: str, attribute: str) -> dict[int, str]:
    listed: Any = cmds.attributeQuery(attribute, node=node, listEnum=True)
    return parse_labels((listed or [""])[0].split(":"))


def parse_labels(spelled: Iterable[str]) -> dict[int, str]:
    labels, number = {}, -1
    for item in filter(None, spelled):
        label, _, given = item.partition("=")
        number = int(given) if given else number + 1
        labels[number] = label
    return labels


def spelled_labels(labels: Mapping[int, str]) -> list[str]:
    """As `addAttr` takes them: `Swing`, or `Swing=4` after a gap."""
    numbered = enumerate(sorted(labels.items()))
    return [label if number == place else f"{label}={number}" for place, (number, label) in numbered]


def set_enum_labels(node: str, attribute: str, labels: Mapping[int, str]) -> None:
    cmds.addAttr(f"{node}.{attribute}", edit=True, enumName=":".join(spelled_labels(labels)))


def set_value(node: str, attribute: str, value: Any) -> None:
    if isinstance(value, str):
        cmds.setAttr(f"{node}.{attribute}", value, type="string")
    else:
        cmds.setAttr(f"{node}.{attribute}", *(value if isinstance(value, list) else [value]))


def set_link(plug: om.MPlug, target: str | None) -> None:
    if plug.isDestination:
        if target is not None and plug.source().node() == dag.node_named(target):
            return
        cmds.disconnectAttr(plug_name(plug.source()), plug_name(plug))
    if target is not None:
        cmds.connectAttr(f"{target}.message", plug_name(plug))


def set_links(node: str, attribute: str, targets: Mapping[int, str]) -> None:
    """Leaves the multi attribute with these slots alone."""
    for slot in parts(plug_of(node, attribute))[1:]:
        if slot.logicalIndex() not in targets:
            name = plug_name(slot)
            set_link(slot, None)
            # Maya may have dropped the slot with its connection, and keeps those of a referenced file.
            if not is_referenced(node) and name in map(plug_name, parts(plug_of(node, attribute))[1:]):
                cmds.removeMultiInstance(name, b=True)
    for index, target in targets.items():
        set_link(plug_of(node, attribute).elementByLogicalIndex(index), target)


def add(node: str, plan: Plan, parent: str | None = None) -> None:
    is_text = plan["maya_type"] == "string"
    flags = {
        "shortName": plan.get("short_name"),
        "dataType" if is_text else "attributeType": plan["maya_type"],
        "defaultValue": None if is_text else plan["default"],
        "softMinValue": plan["soft_min"],
        "softMaxValue": plan["soft_max"],
        "enumName": ":".join(plan["labels"]) or None,
        "parent": parent,
        "hidden": plan["hidden"] or None,
        "keyable": plan["keyable"] or None,
        "multi": plan["multi"] or None,
        "usedAsColor": plan["color"] or None,
        "usedAsFilename": plan["file_name"] or None,
    }
    given: dict[str, Any] = {flag: value for flag, value in flags.items() if value is not None}
    cmds.addAttr(node, longName=plan["name"], niceName=plan["nice_name"], **given)
    for child in plan["children"]:
        add(node, child, parent=plan["name"])
    if is_text:
        set_value(node, plan["name"], plan["default"])


def delete(node: str, attribute: str) -> None:
    for locked in [plug_name(it) for it in parts(plug_of(node, attribute)) if it.isLocked]:
        cmds.setAttr(locked, lock=False)
    cmds.deleteAttr(node, attribute=attribute)
