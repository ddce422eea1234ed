"""Adds and removes the attributes that store components. `docs/component-attributes.md` describes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from maya import cmds
from maya.api import OpenMaya as om
from sacbe import Error

from .editing import has_attribute, require_settable
from .scene import dag, plugs

EDITOR_ONLY = "sacbeEditorOnly"
#: One attribute to add: the fields of `AttributePlan` in `bridge/maya/src/layout.rs`.
Plan = Mapping[str, Any]


def _marker(component: str) -> str:
    return f"{plugs.PREFIX}_{component}"


def _enabled(component: str) -> str:
    return f"{_marker(component)}__enabled"


def _attributes(node: str) -> list[str]:
    return [name for name, _ in plugs.own_attributes(om.MFnDependencyNode(dag.node_named(node)))]


def components_of(node: str) -> list[str]:
    """Those that are enabled, known to the schema or not."""
    parts = [name.split("_") for name in _attributes(node)]
    present = [words[1] for words in parts if len(words) == 2 and words[0] == plugs.PREFIX]
    return sorted(
        it for it in present if not has_attribute(node, _enabled(it)) or cmds.getAttr(f"{node}.{_enabled(it)}")
    )


def add(nodes: list[str], component: str, plans: list[Plan]) -> None:
    """A node that has the component keeps its values, and gains the fields that it lacks."""
    disabled = [
        it for it in nodes if has_attribute(it, _enabled(component)) and not cmds.getAttr(f"{it}.{_enabled(component)}")
    ]
    for node in disabled:
        require_settable(node, _enabled(component))
    for node in nodes:
        for plan in plans:
            if not has_attribute(node, plan["name"]):
                _add_attribute(node, plan)
    for node in disabled:
        _set(node, _enabled(component), True)


def remove(nodes: list[str], component: str) -> None:
    """Maya cannot delete what came from a referenced file, so there the component is switched off."""
    holders = [node for node in nodes if has_attribute(node, _marker(component))]
    if not holders:
        raise Error(f"none of these objects has a {component}")
    referenced = [node for node in holders if om.MFnDependencyNode(dag.node_named(node)).isFromReferencedFile]
    for node in referenced:
        require_settable(node, _enabled(component))
    for node in holders:
        if node in referenced:
            _set(node, _enabled(component), False)
            continue
        for name in _attributes(node):
            if name == _marker(component) or name.startswith(f"{_marker(component)}_"):
                cmds.setAttr(f"{node}.{name}", lock=False)
                cmds.deleteAttr(node, attribute=name)


def set_editor_only(nodes: list[str], editor_only: bool) -> None:
    marked = [node for node in nodes if has_attribute(node, EDITOR_ONLY)]
    for node in marked:
        require_settable(node, EDITOR_ONLY)
    for node in nodes if editor_only else marked:
        if not has_attribute(node, EDITOR_ONLY):
            cmds.addAttr(node, longName=EDITOR_ONLY, niceName="Editor Only", attributeType="bool")
        _set(node, EDITOR_ONLY, editor_only)


def _set(node: str, attribute: str, value: Any) -> None:
    cmds.setAttr(f"{node}.{attribute}", value)


def _add_attribute(node: str, plan: Plan, parent: str | None = None) -> None:
    is_text = plan["maya_type"] == "string"
    flags = {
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
        _add_attribute(node, child, parent=plan["name"])
    if is_text:
        cmds.setAttr(f"{node}.{plan['name']}", plan["default"], type="string")
