"""Copies components from one node to others."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from maya.api import OpenMaya as om
from sacbe import Error, _native

from . import attributes, components, editing, fields, moving, plugin, report, stored
from .attributes import Plan
from .editing import Edit
from .scene import dag
from .stored import Stored


@dataclass
class Copied:
    """Components, apart from any node."""

    #: The values of the fields that the game knows, by component.
    known: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Each other attribute: its component, its marker, its plan and its value.
    unknown: list[tuple[str, str, Plan, Any]] = field(default_factory=list)
    #: The targets of links, by the names in the values. They may have been renamed or deleted since.
    targets: dict[str, om.MObjectHandle] = field(default_factory=dict)

    def target(self, name: str | None) -> str | None:
        handle = self.targets.get(name or "")
        return dag.unique_name(handle.object()) if handle is not None and handle.isValid() else None


_copied: Copied | None = None


def copy_components(node: str | None = None, components: Iterable[str] | None = None) -> list[str]:
    """Remembers the components of `node`, or of the one selected object, and returns their names."""
    global _copied
    found = chosen_on(node, components)
    _copied = snapshot(found)
    return [it.shown_name for it in found]


def paste_components(nodes: str | Iterable[str] | None = None) -> None:
    """Gives `nodes`, or the selection, the copied components and their values, as one undo step."""
    if _copied is None:
        raise Error("copy components first")
    put(_copied, nodes, "Paste Components")
    gone = [name for name in _copied.targets if _copied.target(name) is None]
    if gone:
        report.warning(f"links to {', '.join(gone[:5])} are left empty, since the scene no longer has them")


def chosen_on(node: str | None, names: Iterable[str] | None) -> list[Stored]:
    schema, sources = plugin.loaded().schema.current(), editing.required_transforms(node)
    if len(sources) > 1:
        raise Error("select only the object whose components you want")
    names = [names] if isinstance(names, str) else names
    wanted = components.components_of(schema, sources[0]) if names is None else list(names)
    if not wanted:
        raise Error(f"{sources[0]} has no components")
    return [stored.require(schema, sources[0], name) for name in wanted]


def snapshot(chosen: list[Stored]) -> Copied:
    copied = Copied()
    for found in chosen:
        declared = [it["name"] for it in found.schema.components().get(found.name or "", {}).get("fields", ())]
        for name in set(declared) & set(found.problems):
            raise Error(f"{found.node}: {found.shown_name}.{name} must be mended first: {found.problems[name]}")
        others = set(found.attributes)
        if found.name:
            copied.known[found.name] = {name: found.fields[name] for name in declared}
            others -= {found.marker, found.enabled, *(it for name in declared for it in found.attributes_of(name))}
        for name in sorted(others, reverse=True):
            plan = moving.describe(found.node, name)
            copied.unknown.append((found.shown_name, found.marker, plan, found.values[name]))
        for name in found.attributes:
            if attributes.plug_of(found.node, name).attribute().hasFn(om.MFn.kMessageAttribute):
                value = found.values[name]
                for target in filter(None, value.values() if isinstance(value, dict) else [value]):
                    copied.targets[target] = om.MObjectHandle(dag.node_named(target))
    return copied


def put(copied: Copied, nodes: str | Iterable[str] | None, step_name: str) -> None:
    schema, targets = plugin.loaded().schema.current(), editing.editable_transforms(nodes)
    edits: list[Edit] = []
    for component, values in copied.known.items():
        edits += components.additions(schema, targets, component)
        for node in targets:
            _field_edits(schema, copied, node, component, values)  # Refuses before anything has changed.
            edits.append(functools.partial(_set_fields, schema, copied, node, component, values))
    for node in targets:
        for component, marker, plan, value in copied.unknown:
            found = stored.find(schema, node, component)
            is_new = found is None and component in copied.known
            new_marker = found.marker if found else schema.plan(component)[-1]["name"] if is_new else marker
            with fields.refusing(node, component, plan["name"].removeprefix(marker).lstrip("_")):
                edits += _attribute_edits(copied, node, moving.renamed(plan, marker, new_marker), value)
    editing.perform(step_name, edits)


def _field_edits(schema: _native.Schema, copied: Copied, node: str, name: str, values: Mapping[str, Any]) -> list[Edit]:
    found, edits = stored.find(schema, node, name), []
    if found is not None and not found.readable:
        stored.require(schema, node, name)
    for field_name, value in values.items():
        with fields.refusing(node, name, field_name):
            write = schema.to_write(found.stored_name if found else name, field_name, value, None, False)
            write["links"] = list(map(copied.target, write["links"]))
            if write["links"] == [None] and isinstance(write["value"], str):
                write["value"] = None
            edits += fields.prepare(found, write, field_name) if found else []
    return edits


def _set_fields(schema: _native.Schema, copied: Copied, node: str, name: str, values: Mapping[str, Any]) -> None:
    for edit in _field_edits(schema, copied, node, name, values):
        edit()


def _attribute_edits(copied: Copied, node: str, plan: Plan, value: Any) -> list[Edit]:
    """For an attribute whose meaning the game does not know."""
    name, edits = plan["name"], list[Edit]()
    if not editing.has_attribute(node, name):
        edits.append(functools.partial(attributes.add, node, plan))
    elif attributes.maya_type(node, name) != plan["maya_type"]:
        raise Error("it is stored as another type there")
    else:
        fields.require_free_attributes(node, [name])
        plan = moving.describe(node, name)
    if plan["multi"] and value is not None:
        slots = {int(slot): target for slot, it in value.items() if (target := copied.target(it))}
        edits.append(functools.partial(attributes.set_links, node, name, slots))
    elif plan["maya_type"] == "message":
        edits.append(lambda: attributes.set_link(attributes.plug_of(node, name), copied.target(value)))
    elif plan["maya_type"] == "enum":
        numbers = {label: number for number, label in attributes.parse_labels(plan["labels"]).items()}
        if value not in numbers:
            raise Error(f"it has no choice {value} there")
        edits.append(functools.partial(attributes.set_value, node, name, numbers[value]))
    elif value is not None:
        edits.append(functools.partial(attributes.set_value, node, name, value))
    return edits
