"""Reads and sets the fields of components. `docs/maya-components.md` describes these functions."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from maya.api import OpenMaya as om
from sacbe import Error

from . import attributes, editing, plugin, stored
from .editing import Edit
from .project import project_root
from .stored import Stored


@dataclass(frozen=True)
class FieldState:
    locked: bool = False
    keyed: bool = False
    #: By anything but keys, such as an expression.
    driven: bool = False
    #: Why the stored value cannot be used, such as text that is not JSON.
    problem: str | None = None


def schema() -> dict[str, dict[str, Any]]:
    """The components that an artist can add, by name, each with its `doc` and `fields`."""
    return plugin.loaded().schema.current().components()


def get_component(node: str, component: str) -> dict[str, Any]:
    """Values as in a level file, but with full paths for links. One that `field_state` faults is given as stored."""
    return _component(node, component).fields


def field_state(node: str, component: str, field: str) -> FieldState:
    found = _component(node, component)
    if field not in found.fields:
        raise Error(f"{found.node}: {component} has no field {field!r}")
    return state_of(found, field)


def set_field(component: str, field: str, value: Any, nodes: str | Iterable[str] | None = None) -> None:
    """Sets a field on `nodes`, or on the selection, as one undo step. Links are given as the names of nodes."""
    current, targets, root = plugin.loaded().schema.current(), editing.required_transforms(nodes), project_root()
    edits = []
    for node in targets:
        with refusing(node, component, field):
            found = stored.require(current, node, component)
            edits += prepare(found, current.to_write(found.stored_name, field, value, root, True), field)
    editing.perform(f"Set {component}.{field}", edits)


def reset_field(component: str, field: str, nodes: str | Iterable[str] | None = None) -> None:
    """Sets a field to the schema's default."""
    declared = [it for it in schema().get(component, {}).get("fields", ()) if it["name"] == field]
    if not declared:
        raise Error(f"the game has no {component}.{field}, so it has no default")
    set_field(component, field, declared[0]["default"], nodes)


def _component(node: str, component: str) -> Stored:
    return stored.require(plugin.loaded().schema.current(), editing.transforms(node)[0], component)


@contextlib.contextmanager
def refusing(node: str, component: str, field: str) -> Iterator[None]:
    """Has each refusal name its place."""
    try:
        yield
    except Error as cause:
        reason = str(cause).removeprefix(f"{component}.{field}: ")
        raise Error(f"{node}: {component}.{field}: {reason}") from None


def state_of(found: Stored, field: str) -> FieldState:
    return _state(found.node, found.attributes_of(field), found.problems.get(field))


def _state(node: str, names: list[str], problem: str | None = None) -> FieldState:
    parts = [it for name in names for it in attributes.parts(attributes.plug_of(node, name))]
    inputs = [it for it in parts if it.isDestination and not it.attribute().hasFn(om.MFn.kMessageAttribute)]
    are_keys = [attributes.is_time_curve(it.source().node()) for it in inputs]
    return FieldState(any(it.isLocked for it in parts), any(are_keys), not all(are_keys), problem)


def require_free(found: Stored, field: str) -> None:
    require_free_attributes(found.node, found.attributes_of(field))


def require_free_attributes(node: str, names: list[str]) -> None:
    state = _state(node, names)
    if state.locked or state.driven:
        raise Error("it is locked" if state.locked else "it is driven by a connection")


def prepare(found: Stored, write: Mapping[str, Any], field: str) -> list[Edit]:
    """The edits that store a value wherever the node keeps the field, which may be as an older schema had it."""
    field = _name_today(found, field)
    require_free(found, field)
    if field not in found.places:
        editing.require_room(found.node, [plan["name"] for plan in write["plans"]])
        return replace(found, field, write, [])
    node, (name, links) = found.node, found.places[field]
    if name.endswith("__json"):
        edits = _store(found, field, write, name, links if links in found.values or write["links"] else None, {})
        if write["links"] and links not in found.values:
            editing.require_room(node, [links])
            plan = {**write["plans"][-1], "name": links, "multi": True, "hidden": True}
            edits.insert(0, functools.partial(attributes.add, node, plan))
        return edits
    kind = attributes.maya_type(node, name)
    if holds(kind, write["value"], bool(write["links"])):
        return _store(found, field, write, name, None, attributes.enum_labels(node, name) if kind == "enum" else {})
    if attributes.is_referenced(node) or attributes.is_wired(node, name):
        raise Error(f"it is stored as a {kind}, which cannot hold {write['value']!r}, and is referenced or connected")
    editing.require_room(node, {plan["name"] for plan in write["plans"]} - {name})
    return replace(found, field, write, [name])


def replace(found: Stored, field: str, write: Mapping[str, Any], old_attributes: list[str]) -> list[Edit]:
    """The edits that store a value in new attributes, as today's schema has them."""
    plans = write["plans"]
    edits: list[Edit] = [functools.partial(attributes.delete, found.node, name) for name in old_attributes]
    edits += [functools.partial(attributes.add, found.node, plan) for plan in plans]
    links = plans[1]["name"] if len(plans) > 1 else None
    return edits + _store(found, field, write, plans[0]["name"], links, dict(enumerate(plans[0]["labels"])))


def _store(
    found: Stored, field: str, write: Mapping[str, Any], name: str, links: str | None, labels: dict[int, str]
) -> list[Edit]:
    node, value = found.node, write["value"]
    targets = {slot: editing.transforms(it)[0] for slot, it in enumerate(write["links"]) if it is not None}
    if name.endswith("__json"):
        linking = [functools.partial(attributes.set_links, node, links, targets)] if links else []
        return [functools.partial(attributes.set_value, node, name, write["json"]), *linking]
    if labels:
        return _choose_label(found, field, name, labels, value)
    if value is None or write["links"]:
        return [lambda: attributes.set_link(attributes.plug_of(node, name), targets.get(0))]
    return [functools.partial(attributes.set_value, node, name, value)]


def _name_today(found: Stored, field: str) -> str:
    if field in found.fields:
        return field
    declared = found.schema.components()[found.shown_name]["fields"]
    return str(next(it["name"] for it in declared if field in it.get("renamed_from", ())))


def holds(maya_type: str, value: Any, is_link: bool) -> bool:
    """Whether an attribute of this type gives `value` back unchanged."""
    if maya_type == "message" or is_link:
        return maya_type == "message" and (value is None or (is_link and isinstance(value, str)))
    if maya_type in ("double2", "double3"):
        is_vector = isinstance(value, list) and len(value) == int(maya_type[-1])
        return is_vector and all(holds("double", it, False) for it in value)
    if maya_type in ("double", "long"):
        is_number = type(value) in (int, float) and float(value) == value
        return is_number and (maya_type == "double" or (value == int(value) and -(2**31) <= value < 2**31))
    if maya_type == "enum":
        return isinstance(value, str) and not set(value) & set(":=")
    return type(value) is {"bool": bool, "string": str}.get(maya_type)


def _choose_label(found: Stored, field: str, attribute: str, labels: dict[int, str], variant: str) -> list[Edit]:
    edits: list[Edit] = []
    number = next((number for number, label in labels.items() if found.variant_now(field, label) == variant), None)
    if number is None:
        if attributes.is_referenced(found.node):
            raise Error(f"the referenced file does not have the choice {variant}; migrate that file")
        editing.require_room(found.node, [])
        number = max(labels, default=-1) + 1
        edits.append(functools.partial(attributes.set_enum_labels, found.node, attribute, {**labels, number: variant}))
    return [*edits, functools.partial(attributes.set_value, found.node, attribute, number)]
